// Groups of reviews against each other: all in a matrix, and two side by side.

import { groupsOf } from "../counting/groups.js";
import { select } from "../counting/selection.js";
import { where } from "../data/state.js";
import { h } from "../parts/dom.js";
import { section } from "../parts/figures.js";
import { telling } from "./filters.js";
import { matrix } from "./matrix.js";
import { sideBySide } from "./pair.js";

/** @import { Page } from "../main.js" */
/**
 * @typedef {object} Grouping
 * @property {Page} page
 * @property {string} by The column's name.
 * @property {import("../data/run.js").Column} column
 * @property {import("../counting/groups.js").Group[]} groups
 * @property {"negative" | "positive"} side
 */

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
