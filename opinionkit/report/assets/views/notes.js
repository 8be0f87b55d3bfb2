// What the figures leave out, said beside them.

import { h } from "../parts/dom.js";
import { estimateOf } from "../parts/figures.js";
import { counted, grouped } from "../parts/format.js";

/** @import { Page } from "../main.js" */

const NARROWER =
  "For all of a smaller set, write its own report with opinionkit report --where COLUMN=VALUE.";

/** What changes the meaning of the view at hand. @param {Page} page */
export function caveats({ run, state }) {
  const [texts, rows] = [run.reviews.id.length, run.reviews.size];
  const all = run.totals?.members ?? rows;
  if (state.words && texts < all) {
    return h(
      "p.note",
      `Words are searched in the ${grouped(texts)} of ${grouped(all)} reviews whose text is in this page, and only those are counted.`,
    );
  }
  return (
    run.totals &&
    h(
      "p.note",
      `This page holds a random sample of ${grouped(rows)} of ${grouped(all)} reviews. Counts are exact unless marked ≈. Shares and charts come from the sample.`,
    )
  );
}

/** @param {Page} page */
export function notes(page) {
  const { run, selection } = page;
  const { repeats } = selection.scope;
  const { undated, periods } = selection.scope.timeline();
  const [texts, all] = [run.reviews.id.length, run.totals?.members ?? run.reviews.size];
  const some = (/** @type {number} */ count) => {
    const { value, exact } = estimateOf(page, count);
    return (exact ? "" : "about ") + counted(value, "review");
  };
  const lacking = Object.entries({ date: run.reviews.date, product: run.reviews.product })
    .filter(([, { values }]) => values.length < 2)
    .map(
      ([name]) =>
        `No review has a ${name}. If the input has such a column, repeat the run with --column ${name}=NAME.`,
    );
  return [
    texts < all &&
      `The text in this page is a random sample: that of ${grouped(texts)} of ${grouped(all)} reviews.${run.totals ? "" : " All of them are counted."} ${NARROWER}`,
    repeats > 0 && `Left out for repeating another word for word: ${some(repeats)}.`,
    run.unread > 0 &&
      `Left out of the whole report for a language that the model does not read: ${counted(run.unread, "review")}.`,
    periods.length > 0 && undated > 0 && `Left out of trends for having no date: ${some(undated)}.`,
    !run.opinions.sign.length && "No expert of this run found what an opinion is about.",
    run.withheld.length > 0 &&
      `Columns that differ in nearly every review, as names do, are not in this page: ${run.withheld.join(", ")}.`,
    ...lacking,
  ].map((text) => text && h("li", text));
}
