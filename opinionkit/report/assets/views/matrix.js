// Themes against the largest groups of a column.

import { compare, netScoreOf } from "../counting/groups.js";
import { sum } from "../counting/statistics.js";
import { range } from "../data/run.js";
import { ANY_SENTENCE, where } from "../data/state.js";
import { h } from "../parts/dom.js";
import { csvButton } from "../parts/download.js";
import { amount, amountWithUnit, folded, link, section } from "../parts/figures.js";
import { capital, columnName, grouped, signed, valueName } from "../parts/format.js";
import { cellLink, choice, leadingTo, meanStars, tableOf } from "./cells.js";
import { telling } from "./filters.js";

/** @import { Cell, Group, Row } from "../counting/groups.js" */
/** @import { Grouping } from "./compare.js" */

const LIMITS = [10, 30, 100];
/** More groups than these fit neither a screen nor a sheet, and go in further tables. */
const ABREAST = 10;
const THEMES = 12;

/** @param {Grouping} grouping @param {string | undefined} chosen */
export function matrix(grouping, chosen) {
  const { page, by, column, groups, side } = grouping;
  const limit = LIMITS.find((each) => `${each}` === page.state.limit) ?? LIMITS[0];
  const isChosen = (/** @type {Group} */ { name }) => Number(name === chosen);
  const shown = groups.toSorted((a, b) => isChosen(b) - isChosen(a)).slice(0, limit);
  const rows = compare(page, column, groups, shown);
  const ranked = rows.toSorted((a, b) => hitsIn(b[side]) - hitsIn(a[side]));
  const { shown: listed, more } = folded(page, "themes", ranked, THEMES);
  const largest = Math.max(...listed.flatMap((row) => row[side].map(({ share }) => share)), 0.01);
  const kind = side === "positive" ? "Praise" : "Complaints";
  const title = `${kind} by ${columnName(by).toLowerCase()}`;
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
      lacking > 0 && [
        " Left out for having no value: ",
        amountWithUnit(page, lacking, where(page.state, by, [""])),
        ".",
      ],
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

/** @param {Cell[]} cells */
function hitsIn(cells) {
  return sum(cells.map(({ reviews }) => reviews));
}
