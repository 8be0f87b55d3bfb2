// The figures at the top of the overview.

import { netScoreOf, RECOMMENDING, starsOf } from "../counting/groups.js";
import { POLARITIES, wholeStars } from "../counting/selection.js";
import { sum } from "../counting/statistics.js";
import { addressOf, filtersOf, narrowsSentences, where } from "../data/state.js";
import { h, separated, spoken } from "../parts/dom.js";
import { amount, amountWithUnit, link, symbol } from "../parts/figures.js";
import { dayName, fixed, percent, signed } from "../parts/format.js";

/** @import { Page } from "../main.js" */
/** @import { Child } from "../parts/dom.js" */

/** @param {Page} page */
export function headline(page) {
  return h("div.figures", reviewCount(page), meanStars(page), netScore(page), polarities(page));
}

/** @param {string} label @param {Child} value @param {Child} detail */
function figure(label, value, detail) {
  return h("div.figure", h("p.label", label), h("div.value", value), h("p.detail", detail));
}

/** @param {Page} page */
function reviewCount(page) {
  const { reviews, sentences } = page.selection;
  const count = link(page, { view: "sentences" }, amount(page, reviews.length), spoken(" reviews"));
  const written = amountWithUnit(page, sentences.length, {}, "sentences");
  return figure("Reviews", count, link(page, { view: "sentences" }, written));
}

/** @param {Page} page */
function meanStars(page) {
  const { run, state, selection } = page;
  const stars = starsOf(run, selection.reviews);
  if (!stars.length) return null;
  const mean = (!filtersOf(state) && run.totals?.stars) || sum(stars) / stars.length;
  const counts = [0, 0, 0, 0, 0];
  for (const given of stars) counts[wholeStars(given) - 1]++;
  const columns = counts.map((count, at) => {
    const label = `${at + 1} of 5 stars: ${percent(count / stars.length)}`;
    const href = addressOf(state, { view: "sentences", stars: `${at + 1}` });
    const height = `height:${(26 * count) / Math.max(...counts)}px`;
    return h(
      "a",
      { href, title: label, "aria-label": label },
      h("span", { style: height }),
      `${at + 1}`,
    );
  });
  return h(
    "div.figure.stars",
    h("p.label", "Mean stars"),
    h("div.value", fixed(mean), h("span.star", symbol("★", " of 5"))),
    h("p.detail", `${percent((counts[0] + counts[1]) / stars.length)} give 1–2`),
    h("div.histogram", columns),
  );
}

/** @param {Page} page */
function netScore(page) {
  const net = netScoreOf(page.run, page.selection.reviews);
  if (!net) return null;
  const answers = page.run.columns.get("recommendation")?.values.slice(1) ?? [];
  const groups = /** @type {const} */ (["promoters", "detractors"]).map((group) => {
    const own = answers.filter((answer) => RECOMMENDING[group](Number(answer)));
    const label = `${percent(net[group])} ${group}`;
    return net[group] ? link(page, where(page.state, "recommendation", own), label) : label;
  });
  const value = [signed(net.score, 0), h("small", ` ±${fixed(net.margin, 0)}`)];
  return figure("Net promoter score", value, separated(groups));
}

/** With a theme, of what is said of it. @param {Page} page */
function polarities(page) {
  const { run, state, selection } = page;
  if (state.theme || state.named || state.polarity) return null;
  const counts = [0, 0, 0];
  for (const sentence of selection.sentences) counts[run.sentences.sign[sentence] + 1]++;
  const shares = counts.map((count) => count / (selection.sentences.length || 1));
  return h(
    "div.figure.polarities",
    h("p.label", "Sentences"),
    h(
      "div.stack",
      POLARITIES.map((name, at) => h(`span.${name}`, { style: `flex:${shares[at]}` })),
    ),
    h(
      "p.detail",
      POLARITIES.map((polarity, at) =>
        link(page, { view: "sentences", polarity }, h("b", percent(shares[at])), ` ${polarity}`),
      ),
    ),
  );
}

/** How many reviews are counted, and from when. @param {Page} page */
export function coverage(page) {
  const { state, selection } = page;
  const { first, last } = selection.scope.timeline();
  const all = amountWithUnit(page, selection.scope.reviews.length, {
    theme: "",
    polarity: "",
    named: "",
  });
  return separated([
    narrowsSentences(state) ? `${amount(page, selection.reviews.length)} of ${all}` : all,
    first && [...new Set([first, last])].map(dayName).join(" to "),
  ]);
}
