// Opinions counted by theme, as `summarize` counts them.

import { narrowsSentences } from "../data/state.js";
import { distinct } from "./selection.js";
import { shareOf, steepestRise, sum } from "./statistics.js";

/** @import { Run } from "../data/run.js" */
/** @import { Page } from "../main.js" */
/** @import { Selection, Side } from "./selection.js" */
/** @typedef {ReturnType<typeof tallyOf>} Tally */
/** @typedef {NonNullable<ReturnType<typeof riseOf>>} Rise */

/** Among so many, what a single review says is more often a misreading than a finding. */
const MANY_REVIEWS = 100;
const TELLING_REVIEWS = 10;
/** What a quote's merit gains or loses. */
const [COMMONLY_NAMED, NEWEST, QUOTED_ALREADY] = [1.5, 2, -15];

/** By cost where that is known, and otherwise by reviews. @param {Page} page @param {Side} side */
export function rankedThemes(page, side) {
  const { run, state, selection } = page;
  const fewest = selection.scope.reviews.length >= MANY_REVIEWS && !narrowsSentences(state) ? 2 : 1;
  /** What is asked of the whole is mostly advice to other readers. @param {Tally} tally */
  const weight = ({ cost, whole }) => (whole ? -1 : (cost?.value ?? 0));
  return [...run.themes.keys()]
    .filter((theme) => side === "request" || !run.themes[theme].whole)
    .map((theme) => tallyOf(page, side, theme))
    .filter(({ reviews }) => reviews.length >= fewest)
    .sort((a, b) => weight(b) - weight(a) || b.reviews.length - a.reviews.length);
}

/** @param {Page} page @param {Side} side @param {number} theme */
export function tallyOf({ run, selection }, side, theme) {
  const { name, whole } = run.themes[theme];
  const opinions = selection.sides[side][theme];
  return {
    name,
    whole,
    opinions,
    reviews: distinct(run.opinions.review, opinions),
    cost: side === "negative" && !whole ? selection.costs()?.[theme] : undefined,
    /** What leads to its sentences. */
    changes: { view: "sentences", theme: name, polarity: side },
  };
}

/**
 * When some reviews' share grew by more than chance would give.
 * @param {Selection} selection @param {number[]} reviews
 */
export function riseOf({ scope }, reviews) {
  const { periods, totals, count } = scope.timeline();
  const hits = count(reviews);
  const rise = steepestRise(hits, totals, scope.criticisedThemes());
  if (!rise) return null;
  const [first, last] = [periods[rise.start], periods[rise.stop - 1]];
  // It lasts unless the periods after it show that it is over.
  const later = sum(totals.slice(rise.stop));
  const after = shareOf(sum(hits.slice(rise.stop)), later);
  const isOver =
    after.high < rise.during || (later >= TELLING_REVIEWS && after.value <= rise.before);
  return { ...rise, first, last, lasting: !isOver };
}

/**
 * The things that most reviews name in some opinions.
 * @param {Run} run @param {number[]} opinions
 */
export function namedIn(run, opinions) {
  const { values, codes } = run.opinions.named;
  const [reviews, latest] = [new Int32Array(values.length), new Int32Array(values.length).fill(-1)];
  const found = [];
  for (const opinion of opinions) {
    const code = codes[opinion];
    const review = run.opinions.review[opinion];
    if (!code || latest[code] === review) continue;
    if (!reviews[code]++) found.push(code);
    latest[code] = review;
  }
  return found
    .sort((a, b) => reviews[b] - reviews[a])
    .map((code) => ({ name: values[code], code, reviews: reviews[code] }));
}

/**
 * The opinion that best stands for many, if any has its text. Its review joins the `quoted`.
 * @param {Run} run @param {number[]} opinions @param {Set<number>} quoted
 */
export function quoteOf(run, opinions, quoted) {
  const { merit, review, named } = run.opinions;
  const { date } = run.reviews;
  const names = namedIn(run, opinions).slice(0, 3);
  const favour = new Map(
    names.map((it) => [it.code, COMMONLY_NAMED * Math.sqrt(it.reviews / names[0].reviews)]),
  );
  let [best, most] = [-1, Number.NEGATIVE_INFINITY];
  for (const opinion of opinions) {
    if (opinion >= merit.length) break;
    const worth =
      merit[opinion] +
      (favour.get(named.codes[opinion]) ?? 0) +
      (NEWEST * date.codes[review[opinion]]) / date.values.length +
      (quoted.has(review[opinion]) ? QUOTED_ALREADY : 0);
    if (worth > most) [best, most] = [opinion, worth];
  }
  if (best < 0) return null;
  quoted.add(review[best]);
  return best;
}
