// Around the sentences: how much they weigh, when they were written, what they name, and by whom.

import { groupsOf } from "../counting/groups.js";
import { distinct } from "../counting/selection.js";
import { shareOf } from "../counting/statistics.js";
import { namedIn, riseOf, tallyOf } from "../counting/themes.js";
import { narrowsSentences, where } from "../data/state.js";
import { riseName, shareChart, within } from "../parts/chart.js";
import { h, separated } from "../parts/dom.js";
import { csvButton } from "../parts/download.js";
import {
  amount,
  amountOf,
  amountWithUnit,
  bar,
  folded,
  link,
  section,
  symbol,
} from "../parts/figures.js";
import { capital, columnName, fixed, percent, valueName } from "../parts/format.js";
import { comparedBy } from "./compare.js";

/** @import { Side } from "../counting/selection.js" */
/** @import { Changes } from "../data/state.js" */
/** @import { Page } from "../main.js" */
/** @typedef {{name: string, reviews: number, share?: number, changes: Changes}} Entry */

const [FEW, MOST] = [8, 100];
/** @type {[Side, string][]} */
const SIDES = [
  ["negative", "Complaints"],
  ["positive", "Praise"],
  ["request", "Requests"],
];

/** @param {Page} page */
export function summary(page) {
  const { run, state, selection } = page;
  if (!narrowsSentences(state) || !selection.reviews.length) return null;
  const theme = run.themes.findIndex(({ name }) => name === state.theme);
  const complaining = theme >= 0 && state.polarity === "negative";
  const cost = complaining && tallyOf(page, "negative", theme).cost;
  const rise = complaining ? riseOf(selection, selection.reviews) : null;
  const share = percent(selection.reviews.length / selection.scope.reviews.length);
  return h(
    "div.summary",
    theme >= 0 && sides(page, theme),
    h(
      "p.lead",
      ["They are in ", h("b", share), " of the reviews"],
      cost && [
        ", and cost about ",
        h("b", `${fixed(cost.value)} stars`),
        ` (${fixed(cost.low)} to ${fixed(cost.high)})`,
      ],
      ". ",
      rise && [
        h("span.rising", symbol("▲ ", "")),
        `They rose from ${percent(rise.before)} to ${percent(rise.during)} (`,
        link(page, within(page, rise.first, rise.last), riseName(rise)),
        ").",
      ],
    ),
    shareChart(page, selection.reviews, {
      title: "Share of reviews",
      tone: state.polarity,
      changes: {},
      rise,
    }),
  );
}

/** @param {Page} page */
export function breakdown(page) {
  const { run, state, selection } = page;
  const asked = SIDES.map(([side]) => side).filter((side) =>
    state.polarity ? side === state.polarity : side !== "request",
  );
  const byTheme = run.themes.map((_, theme) =>
    asked.flatMap((side) => selection.sides[side][theme]).sort((a, b) => a - b),
  );
  const theme = run.themes.findIndex(({ name }) => name === state.theme);
  const named = state.named || theme < 0 ? [] : namedIn(run, byTheme[theme]);
  const themes = run.themes.map(({ name }, at) => ({
    name: capital(name),
    reviews: distinct(run.opinions.review, byTheme[at]).length,
    changes: { theme: name },
  }));
  return h(
    "div.breakdown",
    state.theme
      ? ranking(
          page,
          "What they name",
          "name",
          named.map((it) => ({ ...it, changes: { named: it.name } })),
        )
      : ranking(
          page,
          "Their themes",
          "theme",
          themes.filter((it) => it.reviews).sort((a, b) => b.reviews - a.reviews),
        ),
    narrowsSentences(state) && byGroup(page),
  );
}

/** @param {Page} page @param {number} theme */
function sides(page, theme) {
  const links = SIDES.map(([side, label]) => {
    const { reviews, changes } = tallyOf(page, side, theme);
    const text = [label, " ", h("span.quiet", amountWithUnit(page, reviews.length, changes))];
    const anchor = link(page, changes, text);
    if (side === page.state.polarity) anchor.setAttribute("aria-current", "true");
    return reviews.length > 0 && anchor;
  });
  return h("p.switch", separated(links, ""));
}

/**
 * Ranked by the low end of the share's interval, or the smallest groups would lead.
 * @param {Page} page
 */
function byGroup(page) {
  const { run, state, selection } = page;
  const name = comparedBy(page);
  const column = run.columns.get(name);
  const groups = column ? groupsOf(column, selection.scope.reviews) : [];
  if (!column || groups.length < 2) return null;
  const hits = new Int32Array(column.values.length);
  for (const review of selection.reviews) hits[column.codes[review]]++;
  const entries = groups
    .filter(({ code }) => hits[code])
    .map((group) => ({ group, ...shareOf(hits[group.code], group.reviews.length) }))
    .sort((a, b) => b.low - a.low)
    .slice(0, MOST)
    .map(({ group, value }) => ({
      name: valueName(name, group.name),
      reviews: hits[group.code],
      share: value,
      changes: where(state, name, [group.name]),
    }));
  return ranking(page, `By ${columnName(name).toLowerCase()}`, "group", entries);
}

/** @param {Page} page @param {string} title @param {string} heading @param {Entry[]} entries */
function ranking(page, title, heading, entries) {
  if (!entries.length) return null;
  const { shown, more } = folded(page, `${heading}s`, entries.slice(0, MOST), FEW);
  const size = (/** @type {Entry} */ entry) => entry.share ?? entry.reviews;
  const largest = Math.max(...shown.map(size));
  const rows = shown.map((entry) =>
    h(
      "li",
      link(
        page,
        entry.changes,
        h("bdi", entry.name),
        h(
          "span.count",
          " ",
          amount(page, entry.reviews, entry.changes),
          entry.share !== undefined && h("span.quiet", ` · ${percent(entry.share)}`),
        ),
        bar(size(entry) / largest, page.state.polarity),
      ),
    ),
  );
  const table = () =>
    entries.map(({ name, reviews, share, changes }) => ({
      [heading]: name,
      reviews: amountOf(page, reviews, changes).value,
      ...(share !== undefined && { share }),
    }));
  return section("ranking", { title, tools: csvButton(`${heading}s`, table) }, h("ol", rows), more);
}
