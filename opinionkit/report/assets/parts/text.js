// Reviewers' own words, with their targets, their opinions and the searched words marked.

import { POLARITIES } from "../counting/selection.js";
import { findersOf } from "../counting/words.js";
import { valueAt } from "../data/run.js";
import { h, separated } from "./dom.js";
import { link, symbol } from "./figures.js";
import { dayName } from "./format.js";

/** @import { Run } from "../data/run.js" */
/** @import { Page } from "../main.js" */
/** @typedef {{start: number, end: number, kind: string}} Mark */

/** @type {WeakMap<Run, string[]>} */
const KEYS = new WeakMap();

/** @param {Page} page @param {number} sentence @param {number[]} opinions Those to mark. */
export function marked({ run, state }, sentence, opinions) {
  const text = run.sentences.text[sentence];
  const marks = [
    ...opinions.flatMap((opinion) => marksOf(run, opinion)),
    ...findersOf(state.words)
      .flatMap((find) => find(text))
      .map(([start, end]) => ({ start, end, kind: "found" })),
  ];
  const cuts = [...new Set([0, text.length, ...marks.flatMap(({ start, end }) => [start, end])])];
  cuts.sort((a, b) => a - b);
  return cuts.slice(1).map((end, at) => {
    const kinds = marks.filter((it) => it.start < end && it.end >= end).map(({ kind }) => kind);
    const tag = kinds.includes("found") ? "mark" : "span";
    const piece = text.slice(cuts[at], end);
    return kinds.length ? h([tag, ...kinds].join("."), piece) : piece;
  });
}

/**
 * The words that name an opinion's target, and those that give it.
 * @param {Run} run @param {number} opinion
 */
export function wordsOf(run, opinion) {
  const text = run.sentences.text[run.opinions.sentence[opinion]];
  const [term, phrase] = marksOf(run, opinion).map(({ start, end }) => text.slice(start, end));
  return { term, phrase };
}

/**
 * What a browser needs to show a review's script and direction.
 * @param {Run} run @param {number} review
 */
export function scriptOf(run, review) {
  return { lang: valueAt(run.reviews.language, review), dir: "auto" };
}

/**
 * A sentence that leads to its review.
 * @param {Page} page @param {number} sentence @param {number[]} opinions
 */
export function quotation(page, sentence, opinions) {
  const { run } = page;
  const words = link(page, opening(run, sentence), marked(page, sentence, opinions));
  return h("p.words", scriptOf(run, run.sentences.review[sentence]), words);
}

/** With its source. @param {Page} page @param {number} sentence @param {number[]} opinions */
export function sourced(page, sentence, opinions) {
  const review = page.run.sentences.review[sentence];
  return h(
    "blockquote",
    quotation(page, sentence, opinions),
    h("p.source", source(page.run, review)),
  );
}

/** @param {Page} page @param {number | null} opinion */
export function quote(page, opinion) {
  return opinion !== null && sourced(page, page.run.opinions.sentence[opinion], [opinion]);
}

/** Its stars, product and date. @param {Run} run @param {number} review */
export function source({ reviews }, review) {
  const [stars, day] = [Number(reviews.stars[review].toFixed(1)), valueAt(reviews.date, review)];
  const product = reviews.product.values.length > 2 && valueAt(reviews.product, review);
  return separated([
    stars > 0 && [`${stars}`, symbol("★", stars === 1 ? " star" : " stars")],
    product && h("bdi", product),
    day && dayName(day),
  ]);
}

/** The change that opens a sentence in its review. @param {Run} run @param {number} sentence */
export function opening(run, sentence) {
  const review = run.sentences.review[sentence];
  const index = sentence - run.reviews.firstSentence[review];
  return { review: reviewKeys(run)[review], sentence: `${index}` };
}

/**
 * Ids, so that an address outlives a new report. One that repeats gets a number.
 * @param {Run} run
 */
export function reviewKeys(run) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  const keys =
    KEYS.get(run) ??
    run.reviews.id.map((id) => {
      const turn = (seen.get(id) ?? 0) + 1;
      seen.set(id, turn);
      return id && turn === 1 ? id : `${id}~${turn}`;
    });
  KEYS.set(run, keys);
  return keys;
}

/**
 * Of the term and of the phrase. Python counts code points, and JavaScript UTF-16 units.
 * @param {Run} run @param {number} opinion @returns {Mark[]}
 */
function marksOf({ sentences, opinions }, opinion) {
  const points = [...sentences.text[opinions.sentence[opinion]]];
  const units = (/** @type {number} */ offset) => points.slice(0, offset).join("").length;
  /** @param {Int32Array} starts @param {Int32Array} lengths @param {string} kind */
  const mark = (starts, lengths, kind) => ({
    start: units(starts[opinion]),
    end: units(starts[opinion] + lengths[opinion]),
    kind,
  });
  return [
    mark(opinions.termStart, opinions.termLength, "target"),
    mark(
      opinions.phraseStart,
      opinions.phraseLength,
      `said.${POLARITIES[opinions.sign[opinion] + 1]}`,
    ),
  ];
}
