// Reviews grouped by a column, and the differences between the groups, as `compare` finds them.

import { distinct } from "./selection.js";
import { difference, sum, Z } from "./statistics.js";

/** @import { Column, Run } from "../data/run.js" */
/** @import { Page } from "../main.js" */
/** @typedef {{name: string, code: number, reviews: number[]}} Group */
/** @typedef {ReturnType<typeof compare>[number]} Row */
/** @typedef {Row["negative"][number]} Cell */

const MOST_NOUNS = 30;

export const RECOMMENDING = {
  promoters: (/** @type {number} */ answer) => answer >= 9,
  detractors: (/** @type {number} */ answer) => answer < 7,
};

/**
 * The largest first, without reviews that have no value.
 * @param {Column} column @param {number[]} reviews @returns {Group[]}
 */
export function groupsOf({ values, codes }, reviews) {
  const groups = values.map((name, code) => ({
    name,
    code,
    reviews: /** @type {number[]} */ ([]),
  }));
  for (const review of reviews) groups[codes[review]].reviews.push(review);
  return groups
    .filter((group) => group.code && group.reviews.length)
    .sort((a, b) => b.reviews.length - a.reviews.length);
}

/**
 * Each shown group against all the others, for each theme. The most criticised comes first.
 * @param {Page} page @param {Column} column @param {Group[]} groups @param {Group[]} shown
 */
export function compare({ run, selection }, { values, codes }, groups, shown) {
  const compared = new Uint8Array(values.length);
  for (const { code } of groups) compared[code] = 1;
  const total = sum(groups.map(({ reviews }) => reviews.length));
  const places = new Int32Array(values.length).fill(-1);
  for (const [place, { code }] of shown.entries()) places[code] = place;
  const side = (/** @type {number[]} */ all) => {
    const opinions = all.filter((opinion) => compared[codes[run.opinions.review[opinion]]]);
    return { opinions, hits: distinct(run.opinions.review, opinions).length };
  };
  const themes = [...run.themes.entries()]
    .filter(([, { whole }]) => !whole)
    .map(([at, { name }]) => ({
      name,
      negative: side(selection.sides.negative[at]),
      positive: side(selection.sides.positive[at]),
    }))
    .filter(({ negative, positive }) => negative.hits || positive.hits)
    .sort((a, b) => b.negative.hits - a.negative.hits || b.positive.hits - a.positive.hits)
    .slice(0, run.nouns ? MOST_NOUNS : undefined);
  // Two groups' tests are the same test.
  const tests = 2 * themes.length * (groups.length === 2 ? 1 : shown.length);
  const cells = (/** @type {ReturnType<typeof side>} */ { opinions, hits }) => {
    const own = shown.map(() => /** @type {number[]} */ ([]));
    for (const opinion of opinions) {
      const place = places[codes[run.opinions.review[opinion]]];
      if (place >= 0) own[place].push(opinion);
    }
    return shown.map((group, place) => {
      const [reviews, size] = [
        distinct(run.opinions.review, own[place]).length,
        group.reviews.length,
      ];
      const differs = difference(reviews, size, hits, total, tests);
      return { group, opinions: own[place], reviews, share: reviews / size, differs };
    });
  };
  return themes.map(({ name, negative, positive }) => ({
    name,
    negative: cells(negative),
    positive: cells(positive),
  }));
}

/** Of those that have any. @param {Run} run @param {number[]} reviews */
export function starsOf(run, reviews) {
  return reviews.map((review) => run.reviews.stars[review]).filter(Number.isFinite);
}

/**
 * The net promoter score, with an adjusted Wald interval.
 * @param {Run} run @param {number[]} reviews
 */
export function netScoreOf(run, reviews) {
  const given = reviews.map((review) => run.reviews.recommendation[review]).filter(Number.isFinite);
  if (!given.length) return null;
  const promoters = given.filter(RECOMMENDING.promoters).length;
  const detractors = given.filter(RECOMMENDING.detractors).length;
  const size = given.length + 3;
  const [up, down] = [(promoters + 0.75) / size, (detractors + 0.75) / size];
  return {
    promoters: promoters / given.length,
    detractors: detractors / given.length,
    score: (100 * (promoters - detractors)) / given.length,
    margin: 100 * Z * Math.sqrt((up + down - (up - down) ** 2) / size),
  };
}
