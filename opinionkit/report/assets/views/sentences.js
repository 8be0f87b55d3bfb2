// The sentences behind a number.

import { POLARITIES } from "../counting/selection.js";
import { opinionsOf, ratingOf, valueAt } from "../data/run.js";
import { go } from "../data/state.js";
import { chosenIn, h, options, separated } from "../parts/dom.js";
import { csvButton } from "../parts/download.js";
import { amountWithUnit, link, section, symbol } from "../parts/figures.js";
import { grouped } from "../parts/format.js";
import { quotation, source } from "../parts/text.js";
import { breakdown, summary } from "./breakdown.js";

/** @import { Page } from "../main.js" */

const ROWS = 25;
const TITLES = new Map(
  Object.entries({
    "": ["All sentences", "Opinions about"],
    negative: ["Negative sentences", "Complaints about"],
    other: ["Sentences that take no side", "Sentences that take no side, about"],
    positive: ["Positive sentences", "Praise for"],
    request: ["Requests", "Requests about"],
  }),
);
const SIGNS = ["−", "•", "+"];

/**
 * The higher, the earlier.
 * @type {Map<string, [string, (page: Page, sentence: number) => number]>}
 */
const ORDERS = new Map([
  ["", ["Clearest first", clarity]],
  ["newest", ["Newest first", dayOf]],
  ["oldest", ["Oldest first", (page, sentence) => -(dayOf(page, sentence) || 1e9)]],
  ["worst", ["Most negative first", ({ run }, sentence) => -ratingOf(run, sentence)]],
  ["best", ["Most positive first", ({ run }, sentence) => ratingOf(run, sentence)]],
]);

/** @param {Page} page */
export function sentences(page) {
  const { run, state, selection } = page;
  const readable = selection.sentences.filter((sentence) => sentence < run.sentences.text.length);
  const shown = first(page, readable, Math.min(Math.max(Number(state.rows) || 0, ROWS), 80 * ROWS));
  const orders = [...ORDERS].map(
    ([value, [label]]) => /** @type {[string, string]} */ ([value, label]),
  );
  const tools = readable.length > 0 && [
    h(
      "select.small",
      { "aria-label": "Order", onchange: (event) => go({ order: chosenIn(event) }) },
      options(orders, state.order),
    ),
    csvButton("sentences", () =>
      first(page, readable, readable.length).map((it) => rowOf(page, it)),
    ),
  ];
  const more = link(page, { rows: `${shown.length + 2 * ROWS}` }, "Show more");
  return h(
    "div.evidence",
    section(
      "sentences",
      { title: titleOf(page) },
      summary(page),
      h("div.head", h("h3.found", found(page, readable.length)), h("div.tools", tools)),
      h(
        "ol",
        shown.map((sentence) => item(page, sentence)),
      ),
      shown.length < readable.length &&
        h("p.more.kept", h("span.quiet", `The first ${grouped(shown.length)} are shown. `), more),
    ),
    breakdown(page),
  );
}

/** @param {Page} page */
function titleOf({ state }) {
  const [alone, about] = TITLES.get(state.polarity) ?? [];
  const subject = state.alert || state.named || state.theme;
  const words = state.words && [" with “", h("bdi", state.words), "”"];
  if (state.alert) return ["Alert: ", h("bdi", subject), words];
  if (subject) return [`${about} `, h("bdi", subject), words];
  return [words && !state.polarity ? "Sentences" : alone, words];
}

/** @param {Page} page @param {number} readable */
function found(page, readable) {
  const { sentences, reviews } = page.selection;
  return [
    amountWithUnit(page, sentences.length, {}, "sentences"),
    ` in ${amountWithUnit(page, reviews.length)}`,
    readable < sentences.length &&
      h("span.quiet", `. This page has the text of ${grouped(readable)}.`),
  ];
}

/** @param {Page} page @param {number} sentence */
function item(page, sentence) {
  const { run, state, selection, corrections } = page;
  const opinions = opinionsOf(run, sentence);
  const aboutOne = state.theme || state.named;
  const asked = aboutOne ? opinions.filter(selection.asksFor) : opinions;
  const place = 1 + (aboutOne ? run.opinions.sign[asked[0]] : run.sentences.sign[sentence]);
  const label = corrections.labels().get(sentence);
  return h(
    "li",
    h(`span.sign.${POLARITIES[place]}`, symbol(SIGNS[place], `${POLARITIES[place]}: `)),
    quotation(page, sentence, asked),
    h(
      "p.source",
      separated([
        source(run, run.sentences.review[sentence]).length > 0 &&
          source(run, run.sentences.review[sentence]),
        !state.theme && themesOf(page, sentence).join(", "),
        label && h("b", `you marked it ${label}`),
      ]),
    ),
  );
}

/**
 * Without sorting them all.
 * @param {Page} page @param {number[]} sentences @param {number} count
 */
function first(page, sentences, count) {
  const score = ORDERS.get(page.state.order)?.[1] ?? clarity;
  const scores = new Float64Array(sentences).map((sentence) => score(page, sentence));
  /** @type {number[]} */
  let best = [];
  let least = Number.NEGATIVE_INFINITY;
  const trimmed = () => best.sort((a, b) => scores[b] - scores[a]).slice(0, count);
  for (let at = 0; at < scores.length; at++) {
    if (scores[at] > least && best.push(at) > 2 * count) {
      best = trimmed();
      least = scores[best[count - 1]];
    }
  }
  return trimmed().map((at) => sentences[at]);
}

/** @param {Page} page @param {number} sentence */
function clarity({ run, selection }, sentence) {
  const { firstOpinion, sureness } = run.sentences;
  let most = sureness[sentence] / 100 - 1000;
  for (let opinion = firstOpinion[sentence]; opinion < firstOpinion[sentence + 1]; opinion++) {
    if (selection.asksFor(opinion)) most = Math.max(most, run.opinions.merit[opinion]);
  }
  return most;
}

/** @param {Page} page @param {number} sentence */
function dayOf({ run }, sentence) {
  return run.reviews.date.codes[run.sentences.review[sentence]];
}

/** @param {Page} page @param {number} sentence */
function themesOf({ run }, sentence) {
  const names = opinionsOf(run, sentence).map((it) => run.themes[run.opinions.theme[it]]?.name);
  return [...new Set(names.filter(Boolean))];
}

/** @param {Page} page @param {number} sentence */
function rowOf(page, sentence) {
  const { run } = page;
  const review = run.sentences.review[sentence];
  const own = {
    document: run.reviews.id[review],
    index: sentence - run.reviews.firstSentence[review],
    text: run.sentences.text[sentence],
    polarity: POLARITIES[run.sentences.sign[sentence] + 1],
    rating: ratingOf(run, sentence),
    request: run.sentences.request[sentence] === 1,
    themes: themesOf(page, sentence).join("; "),
    stars: run.reviews.stars[review],
    date: valueAt(run.reviews.date, review),
  };
  const columns = [...run.columns].map(([name, column]) => [
    Object.hasOwn(own, name) ? `review_${name}` : name,
    valueAt(column, review),
  ]);
  return { ...own, ...Object.fromEntries(columns) };
}
