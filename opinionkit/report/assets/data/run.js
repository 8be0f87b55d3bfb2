// The run as the page holds it: columns with a row for each review, sentence or opinion.
// The rows that have text come first, so one number finds a row's facts and its text.

import { joined, unpack } from "./unpack.js";

/**
 * @typedef {object} Column
 * @property {string[]} values The first is "", for no value.
 * @property {Int32Array} codes For each review, its place in `values`.
 *
 * @typedef {object} Alert
 * @property {string} name
 * @property {"new" | "rising"} kind
 * @property {string | null} since
 * @property {number} reviews
 * @property {number} share
 * @property {number} earlierShare
 * @property {number[]} sentences Those that make the complaint, the clearest first.
 *
 * @typedef {object} Effects On stars: of a complaint about each theme, then of praise for each.
 * @property {number[]} means
 * @property {number[]} variances
 * @property {number[]} shares Of the reviews, how many make each.
 * @property {number} reviews How many they were estimated from.
 * @property {number} enough So many reviews with stars need not lean on these effects.
 * @property {number} most Of more reviews, only the first so many are used.
 * @property {boolean} wholeRun Whether the page is of the whole run, as they are.
 *
 * @typedef {object} Totals Of all the reviews, where the page holds only a sample.
 * @property {number} members With those that repeat another.
 * @property {number | null} stars
 * @property {{theme: string, polarity: string, reviews: number, sentences: number}[]} counts
 *
 * @typedef {object} Header
 * @property {string} subject The filters that the report was written with.
 * @property {string} digest
 * @property {{name: string, whole: boolean}[]} themes
 * @property {boolean} nouns Whether nouns stand for themes, as in a run of version 0.1.0.
 * @property {string[]} columns
 * @property {string[]} withheld The columns that are left out.
 * @property {string[]} parts What a rating can come from.
 * @property {string[]} reasons Why a polarity does not follow its rating, or "" where it does.
 * @property {number} unread How many reviews are in a language that the model does not read.
 * @property {Effects | null} effects
 * @property {Totals | null} totals
 * @property {number} latest How many reviews were searched for alerts.
 * @property {Alert[]} alerts
 *
 * @typedef {Awaited<ReturnType<typeof loadRun>>} Run
 */

/** @param {Header} header @param {string[]} blocks The facts, and then the texts. */
export async function loadRun(header, blocks) {
  const [facts, ...texts] = await Promise.all(blocks.map(unpack));
  const block = { ...facts, ...joined(texts) };
  const numbers = (/** @type {string} */ name) => /** @type {Int32Array} */ (block[name]);
  const strings = (/** @type {string} */ name) => /** @type {string[]} */ (block[name]);
  const column = (/** @type {string} */ name) => ({
    values: strings(`values of ${name}`),
    codes: numbers(`codes of ${name}`),
  });
  const reviewOfSentence = owners(numbers("sentences"));
  const sentenceOfOpinion = owners(numbers("opinions"));
  return {
    ...header,
    columns: new Map(header.columns.map((name) => [name, column(name)])),
    reviews: {
      size: numbers("sentences").length,
      firstSentence: starts(numbers("sentences")),
      /** 1 where it has the words of the review before it. */
      repeats: numbers("repeats"),
      /** How much later it would come, were the order wholly random. */
      moved: numbers("moved"),
      date: column("date"),
      product: column("product"),
      language: column("language"),
      stars: asNumbers(column("rating")),
      recommendation: asNumbers(column("recommendation")),
      id: strings("id"),
      title: strings("title"),
      after: strings("after"),
    },
    sentences: {
      review: reviewOfSentence,
      firstOpinion: starts(numbers("opinions")),
      sign: numbers("sign"),
      request: numbers("request"),
      text: strings("text"),
      before: strings("before"),
      /** In twentieths. */
      sureness: numbers("sureness"),
      reason: numbers("reason"),
      /** In tenths. They add up to the rating. */
      parts: header.parts.map((_, at) => numbers(`part ${at}`)),
    },
    opinions: {
      sentence: sentenceOfOpinion,
      review: sentenceOfOpinion.map((sentence) => reviewOfSentence[sentence]),
      /** -1 where none fits. */
      theme: numbers("theme"),
      sign: numbers("side"),
      turned: numbers("turned"),
      named: { values: strings("names"), codes: numbers("named") },
      /** With the next three, in code points of the sentence. */
      termStart: numbers("term_start"),
      termLength: numbers("term_length"),
      phraseStart: numbers("phrase_start"),
      phraseLength: numbers("phrase_length"),
      /** How well its sentence serves as a quote. */
      merit: numbers("merit"),
    },
  };
}

/** @param {Run} run @param {number} review */
export function sentencesOf({ reviews }, review) {
  return range(reviews.firstSentence[review], reviews.firstSentence[review + 1]);
}

/** @param {Run} run @param {number} sentence */
export function opinionsOf({ sentences }, sentence) {
  return range(sentences.firstOpinion[sentence], sentences.firstOpinion[sentence + 1]);
}

/** @param {Run} run @param {number} sentence */
export function ratingOf({ sentences }, sentence) {
  return sentences.parts.reduce((sum, part) => sum + part[sentence], 0) / 10;
}

/** @param {Column} column @param {number} row */
export function valueAt({ values, codes }, row) {
  return values[codes[row]];
}

/** @param {number} start @param {number} stop */
export function range(start, stop) {
  return Array.from({ length: stop - start }, (_, at) => start + at);
}

/** NaN where there is no value. @param {Column} column */
function asNumbers({ values, codes }) {
  const parsed = values.map(Number.parseFloat);
  return new Float64Array(codes).map((code) => parsed[code]);
}

/** @param {Int32Array} counts */
function starts(counts) {
  const sums = new Int32Array(counts.length + 1);
  for (let at = 0; at < counts.length; at++) sums[at + 1] = sums[at] + counts[at];
  return sums;
}

/** For each of the counted rows, whose it is. @param {Int32Array} counts */
function owners(counts) {
  const firsts = starts(counts);
  const found = new Int32Array(firsts[counts.length]);
  for (let at = 0; at < counts.length; at++) found.fill(at, firsts[at], firsts[at + 1]);
  return found;
}
