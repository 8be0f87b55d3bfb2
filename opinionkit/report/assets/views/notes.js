// What the figures leave out, said beside them.

import { h } from "../parts/dom.js";
import { estimateOf } from "../parts/figures.js";
import { counted, grouped } from "../parts/format.js";

/** @import { Run } from "../data/run.js" */
/** @import { Page } from "../main.js" */

/** What changes the meaning of the view at hand. @param {Page} page */
export function caveats({ run, state }) {
  if (state.words && lacksText(run)) {
    const searched = `Words are searched in the ${outOfAll(run, run.reviews.id.length)}`;
    return h("p.note", searched, " whose text is in this page, and only those are counted.");
  }
  const sample = `This page holds a random sample of ${outOfAll(run, run.reviews.size)}. `;
  const meaning = "Counts are exact unless marked ≈. Shares and charts come from the sample.";
  return run.totals && h("p.note", sample, meaning);
}

/** @param {Page} page */
export function notes(page) {
  const { run } = page;
  const lacking = Object.entries({ date: run.reviews.date, product: run.reviews.product })
    .filter(([, { values }]) => run.reviews.size && values.length < 2)
    .map(([name]) => [
      `No review has a ${name}. If the input has such a column, repeat the run with `,
      h("code", `--column ${name}=NAME`),
      ".",
    ]);
  const sampled = lacksText(run) && [
    `The text in this page is a random sample: that of ${outOfAll(run, run.reviews.id.length)}. `,
    !run.totals && "All of them are counted. ",
    "For all the text of a smaller set, write its own report with ",
    h("code", "opinionkit report --where COLUMN=VALUE"),
    ".",
  ];
  const withheld = run.withheld.length > 0 && [
    "Columns that differ in nearly every review, as names do, are not in this page: ",
    `${run.withheld.join(", ")}.`,
  ];
  const mute =
    run.reviews.size > 0 &&
    !run.opinions.sign.length &&
    "No expert of this run found what an opinion is about.";
  return [sampled, ...leftOut(page), mute, withheld, ...lacking].map((it) => it && h("li", it));
}

/** @param {Page} page */
function leftOut(page) {
  const { unread } = page.run;
  const { repeats, timeline } = page.selection.scope;
  const { undated, periods } = timeline();
  const some = (/** @type {number} */ count) => {
    const { value, exact } = estimateOf(page, count);
    return (exact ? "" : "about ") + counted(value, "review");
  };
  return [
    repeats > 0 && `Left out for repeating another word for word: ${some(repeats)}.`,
    unread > 0 && [
      "Left out of the whole report for a language that the model does not read: ",
      `${counted(unread, "review")}.`,
    ],
    periods.length > 0 && undated > 0 && `Left out of trends for having no date: ${some(undated)}.`,
  ];
}

/** @param {Run} run */
function lacksText({ totals, reviews }) {
  return totals !== null || reviews.id.length < reviews.size;
}

/** @param {Run} run @param {number} count */
function outOfAll({ totals, reviews }, count) {
  return `${grouped(count)} of ${counted(totals?.members ?? reviews.size, "review")}`;
}
