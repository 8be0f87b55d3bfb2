// What the matrix and the two groups side by side share.

import { starsOf } from "../counting/groups.js";
import { sum } from "../counting/statistics.js";
import { go, where } from "../data/state.js";
import { chosenIn, h, options, spoken } from "../parts/dom.js";
import { amount, amountOf, link, symbol } from "../parts/figures.js";
import { fixed, percent } from "../parts/format.js";

/** @import { Cell, Group, Row } from "../counting/groups.js" */
/** @import { Grouping } from "./compare.js" */
/** @import { Changes } from "../data/state.js" */
/** @import { Page } from "../main.js" */

const MARKS = new Map([
  ["higher", ["▲", ", more than the others"]],
  ["lower", ["▼", ", fewer than the others"]],
]);

/**
 * @param {string} label @param {[string, string][]} choices @param {string} chosen
 * @param {(value: string) => Changes} changes
 */
export function choice(label, choices, chosen, changes) {
  const menu = h(
    "select",
    { onchange: (event) => go(changes(chosenIn(event))) },
    options(choices, chosen),
  );
  return h("label", h("span", label), menu);
}

/** @param {Grouping} grouping @param {Row} row @param {Cell} cell @param {string} polarity */
export function cellLink(grouping, row, { group, reviews, share, differs }, polarity) {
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
export function leadingTo({ page, by }, { name }) {
  return { view: "sentences", ...where(page.state, by, [name]) };
}

/** @param {Page} page @param {Group} group */
export function meanStars({ run }, { reviews }) {
  const stars = starsOf(run, reviews);
  return stars.length > 0 && fixed(sum(stars) / stars.length);
}

/** @param {Grouping} grouping @param {Row[]} rows */
export function tableOf(grouping, rows) {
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
