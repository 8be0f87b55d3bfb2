// Groups of reviews against each other: all in a matrix, and two side by side.

import { compare, groupsOf, netScoreOf, starsOf } from "../counting/groups.js";
import { select } from "../counting/selection.js";
import { sum } from "../counting/statistics.js";
import { quoteOf } from "../counting/themes.js";
import { range } from "../data/run.js";
import { ANY_SENTENCE, go, where } from "../data/state.js";
import { chosenIn, h, options, spoken } from "../parts/dom.js";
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
import {
  capital,
  columnName,
  fixed,
  grouped,
  percent,
  signed,
  valueName,
} from "../parts/format.js";
import { quote } from "../parts/text.js";
import { telling } from "./filters.js";

/** @import { Cell, Group, Row } from "../counting/groups.js" */
/** @import { Column } from "../data/run.js" */
/** @import { Changes } from "../data/state.js" */
/** @import { Page } from "../main.js" */
/** @typedef {{page: Page, by: string, column: Column, groups: Group[], side: "negative" | "positive"}} Grouping */

const LIMITS = [10, 30, 100];
/** More groups than these fit neither a screen nor a sheet, and go in further tables. */
const ABREAST = 10;
const [THEMES, PAIRED_THEMES, LONGEST_MENU, QUOTES] = [12, 8, 300, 2];
const MARKS = new Map([
  ["higher", ["▲", ", more than the others"]],
  ["lower", ["▼", ", fewer than the others"]],
]);

/** @param {Page} page */
export function comparedBy({ run, state }) {
  return run.columns.has(state.by) ? state.by : (telling(run)[0] ?? "");
}

/** @param {Page} filtered */
export function comparison(filtered) {
  const { run, state } = filtered;
  const by = comparedBy(filtered);
  const column = run.columns.get(by);
  if (!column) {
    const text = "These reviews have no product, and no other column, to compare by.";
    return section("matrix", { title: "Compare" }, h("p.quiet", text));
  }
  // One value would leave nothing to compare with, so it is shown among the others.
  const chosen = state.where.get(by)?.length === 1 ? state.where.get(by)?.[0] : undefined;
  const freed = chosen === undefined ? state : { ...state, ...where(state, by, []) };
  const page = { ...filtered, selection: select(run, freed) };
  const groups = groupsOf(column, page.selection.scope.reviews);
  const side = (state.polarity || state.side) === "positive" ? "positive" : "negative";
  const grouping = /** @type {Grouping} */ ({ page, by, column, groups, side });
  return [matrix(grouping, chosen), groups.length > 1 && sideBySide(grouping, chosen)];
}

/** @param {Grouping} grouping @param {string | undefined} chosen */
function matrix(grouping, chosen) {
  const { page, by, column, groups, side } = grouping;
  const limit = LIMITS.find((each) => `${each}` === page.state.limit) ?? LIMITS[0];
  const isChosen = (/** @type {Group} */ { name }) => Number(name === chosen);
  const shown = groups.toSorted((a, b) => isChosen(b) - isChosen(a)).slice(0, limit);
  const rows = compare(page, column, groups, shown);
  const ranked = rows.toSorted((a, b) => hitsIn(b[side]) - hitsIn(a[side]));
  const { shown: listed, more } = folded(page, "themes", ranked, THEMES);
  const largest = Math.max(...listed.flatMap((row) => row[side].map(({ share }) => share)), 0.01);
  const title = `${side === "positive" ? "Praise" : "Complaints"} by ${columnName(by).toLowerCase()}`;
  const lacking = page.selection.scope.reviews.length - sum(groups.map((it) => it.reviews.length));
  const tables = range(0, Math.ceil(shown.length / ABREAST)).map((number) => {
    /** @template T @param {T[]} all */
    const own = (all) => all.slice(number * ABREAST, (number + 1) * ABREAST);
    const head = own(shown).map(({ name }) =>
      h("th", { scope: "col" }, h("bdi", valueName(by, name))),
    );
    const body = listed.map((row) => matrixRow(grouping, row, own(row[side]), largest));
    const table = h(
      "table",
      h("thead", h("tr", h("td"), head)),
      h("tbody.totals", totals(grouping, own(shown))),
      h("tbody", body),
    );
    return h("div.scrolls", { role: "group", "aria-label": title, tabindex: 0 }, table);
  });
  return section(
    "matrix",
    { title, tools: rows.length > 0 && csvButton("comparison", () => tableOf(grouping, rows)) },
    controls(grouping, limit),
    h(
      "p.hint",
      "The share of each group's reviews, and their number. ▲ and ▼ mark only what differs from ",
      "all the other groups by more than chance would give.",
      shown.length < groups.length &&
        ` These are ${shown.length} of ${grouped(groups.length)} groups.`,
      lacking > 0 &&
        ` Left out for having no value: ${amountWithUnit(page, lacking, where(page.state, by, [""]))}.`,
      chosen !== undefined && [
        " ",
        h("bdi", valueName(by, chosen)),
        " is shown beside the others, in spite of its filter.",
      ],
    ),
    shown.length ? tables : h("p.quiet", "None of these reviews has a value in this column."),
    more,
  );
}

/** @param {Grouping} grouping @param {Row} row @param {Cell[]} cells @param {number} largest */
function matrixRow(grouping, row, cells, largest) {
  const { side } = grouping;
  const drawn = cells.map((cell) => {
    const style = `--weight:${(cell.share / largest).toFixed(2)}`;
    return h(`td.${side}.${cell.differs}`, { style }, cellLink(grouping, row, cell, side));
  });
  return h("tr", h("th", { scope: "row" }, h("bdi", capital(row.name))), drawn);
}

/** @param {Grouping} grouping @param {number} limit */
function controls({ page, by, groups, side }, limit) {
  const sizes = LIMITS.filter((_, at) => !at || LIMITS[at - 1] < groups.length);
  return h(
    "div.controls",
    choice(
      "Compare by",
      telling(page.run).map((name) => [name, columnName(name)]),
      by,
      (name) => ({ by: name, first: "", second: "" }),
    ),
    choice(
      "Show",
      [
        ["negative", "Complaints"],
        ["positive", "Praise"],
      ],
      side,
      (value) => ({ side: value, polarity: "" }),
    ),
    sizes.length > 1 &&
      choice(
        "Groups",
        sizes.map((size) => [
          `${size}`,
          size < groups.length
            ? `Largest ${size} of ${grouped(groups.length)}`
            : `All ${groups.length}`,
        ]),
        `${limit}`,
        (value) => ({ limit: value }),
      ),
  );
}

/** @param {Grouping} grouping @param {Group[]} shown */
function totals(grouping, shown) {
  const { page } = grouping;
  const rows = {
    Reviews: shown.map((group) => {
      const changes = { ...ANY_SENTENCE, ...leadingTo(grouping, group) };
      return link(page, changes, amount(page, group.reviews.length, changes));
    }),
    "Mean stars": shown.map((group) => meanStars(page, group)),
    "Net promoter score": shown.map(({ reviews }) => {
      const net = netScoreOf(page.run, reviews);
      return net && signed(net.score, 0);
    }),
  };
  return Object.entries(rows)
    .filter(([, cells]) => cells.some(Boolean))
    .map(([name, cells]) =>
      h(
        "tr",
        h("th", { scope: "row" }, name),
        cells.map((it) => h("td", it)),
      ),
    );
}

/** @param {Grouping} grouping @param {string | undefined} chosen */
function sideBySide(grouping, chosen) {
  const { page, by, column, groups } = grouping;
  const named = (/** @type {string | undefined} */ name) =>
    groups.find((group) => group.name === name);
  const first = named(page.state.first) ?? named(chosen) ?? groups[0];
  const others = groups.filter((group) => group !== first);
  const pair = [first, others.find(({ name }) => name === page.state.second) ?? others[0]];
  const rows = compare(page, column, pair, pair);
  const gap = (/** @type {Cell[]} */ [a, b]) =>
    Math.abs(a.share - b.share) + Number(a.differs !== "");
  const ranked = rows.toSorted(
    (a, b) =>
      Math.max(gap(b.negative), gap(b.positive)) - Math.max(gap(a.negative), gap(a.positive)),
  );
  const { shown, more } = folded(page, "differences", ranked, PAIRED_THEMES);
  const largest = Math.max(
    ...shown.flatMap((row) => [...row.negative, ...row.positive].map(({ share }) => share)),
  );
  const columns = pair.map((group, at) => {
    const listed = [...new Set([...(at ? others : groups).slice(0, LONGEST_MENU), group])];
    const lines = shown.map((row) =>
      h(
        "tr",
        h("th", { scope: "row" }, h("bdi", capital(row.name))),
        /** @type {const} */ (["negative", "positive"]).map((side) =>
          h(
            `td.${side}.${row[side][at].differs}`,
            cellLink(grouping, row, row[side][at], side),
            bar(row[side][at].share / largest, side),
          ),
        ),
      ),
    );
    const worse = ranked.filter((row) => row.negative[at].differs === "higher").slice(0, QUOTES);
    const quoted = new Set();
    const stars = meanStars(page, group);
    return h(
      "div.party",
      choice(
        at ? "Second" : "First",
        listed.map(({ name }) => [name, valueName(by, name)]),
        group.name,
        (name) => ({ [at ? "second" : "first"]: name }),
      ),
      h(
        "h3",
        h("bdi", valueName(by, group.name)),
        h(
          "span.quiet",
          ` ${amountWithUnit(page, group.reviews.length, leadingTo(grouping, group))}`,
          stars && `, ${stars} stars`,
        ),
      ),
      h(
        "table",
        h(
          "thead",
          h(
            "tr",
            ["Theme", "Complaints", "Praise"].map((text) => h("th", { scope: "col" }, text)),
          ),
        ),
        h("tbody", lines),
      ),
      worse.map((row) => [
        h("h4", "More complaints about ", h("bdi", row.name)),
        quote(page, quoteOf(page.run, row.negative[at].opinions, quoted)),
      ]),
    );
  });
  return section(
    "paired",
    {
      title: "Side by side",
      tools: rows.length > 0 && csvButton("side by side", () => tableOf(grouping, ranked)),
    },
    h(
      "p.hint",
      "The largest differences come first. Here ▲ and ▼ compare the two with each other.",
    ),
    h("div.pair", columns),
    more,
  );
}

/** @param {string} label @param {[string, string][]} choices @param {string} chosen @param {(value: string) => Changes} changes */
function choice(label, choices, chosen, changes) {
  const menu = h(
    "select",
    { onchange: (event) => go(changes(chosenIn(event))) },
    options(choices, chosen),
  );
  return h("label", h("span", label), menu);
}

/** @param {Grouping} grouping @param {Row} row @param {Cell} cell @param {string} polarity */
function cellLink(grouping, row, { group, reviews, share, differs }, polarity) {
  if (!reviews && !differs) return h("span.none", "0%");
  const { page } = grouping;
  const changes = { ...leadingTo(grouping, group), theme: row.name, polarity };
  const [sign, meaning] = MARKS.get(differs) ?? [];
  const count = h("small", " ", amount(page, reviews, changes), spoken(" reviews"));
  return link(
    page,
    changes,
    h("span.share", percent(share), sign && h("span.mark", symbol(sign, meaning ?? ""))),
    count,
  );
}

/** @param {Grouping} grouping @param {Group} group */
function leadingTo({ page, by }, { name }) {
  return { view: "sentences", ...where(page.state, by, [name]) };
}

/** @param {Page} page @param {Group} group */
function meanStars({ run }, { reviews }) {
  const stars = starsOf(run, reviews);
  return stars.length > 0 && fixed(sum(stars) / stars.length);
}

/** @param {Cell[]} cells */
function hitsIn(cells) {
  return sum(cells.map(({ reviews }) => reviews));
}

/** @param {Grouping} grouping @param {Row[]} rows */
function tableOf(grouping, rows) {
  return rows.flatMap((row) =>
    /** @type {const} */ (["negative", "positive"]).flatMap((polarity) =>
      row[polarity].map(({ group, reviews, share, differs }) => ({
        theme: row.name,
        polarity,
        group: group.name,
        reviews: amountOf(grouping.page, reviews, leadingTo(grouping, group)).value,
        share,
        difference: differs,
      })),
    ),
  );
}
