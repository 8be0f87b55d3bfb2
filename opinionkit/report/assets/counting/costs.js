// What each theme's complaints cost in stars, as answers/summary/impact.py has it.

import { range } from "../data/run.js";
import { regress } from "./regression.js";
import { Z } from "./statistics.js";

/** @import { Run } from "../data/run.js" */
/** @import { Cases } from "./regression.js" */

/** In stars, how far the effect of a theme may lie from that of a typical one. */
const SPREAD = 0.5;
/** How far its effect on some of the reviews may lie from that on all of them. */
const LOCAL_SPREAD = 0.3;
const DECIMALS = 3;

/**
 * The effects on a scope's stars. A small scope leans on those of the whole run.
 * @param {Run} run @param {number[]} scope @param {boolean} unfiltered
 */
export function effectsOf(run, scope, unfiltered) {
  const { stars, moved } = run.reviews;
  const rated = scope
    .filter((review) => !Number.isNaN(stars[review]))
    .sort((a, b) => a + moved[a] - (b + moved[b]))
    .slice(0, run.effects?.most);
  if (!run.effects || !rated.length) return null;
  const { means, variances, shares, reviews, wholeRun } = run.effects;
  if (unfiltered && wholeRun) return { means, variances, shares, reviews, rated };
  const cases = casesOf(run, rated);
  const prior =
    rated.length < run.effects.enough
      ? { means, variances: variances.map((variance) => variance + LOCAL_SPREAD ** 2) }
      : typicalEffects(cases, run.themes.length);
  const found = regress(cases, prior.means, prior.variances);
  return { ...found, shares: null, reviews: rated.length, rated };
}

/**
 * By product. One with a single review has nothing to compare it with.
 * @param {Run} run @param {number[]} rated
 */
function casesOf(run, rated) {
  const { stars, product } = run.reviews;
  const byProduct = product.values.map(() => /** @type {number[]} */ ([]));
  for (const review of rated) byProduct[product.codes[review]].push(review);
  /** @type {Cases} */
  const cases = { causes: { starts: [0], items: [] }, stars: [], groups: [0] };
  for (const reviews of byProduct.filter(({ length }) => length > 1)) {
    for (const review of reviews) {
      cases.causes.starts.push(cases.causes.items.push(...causesIn(run, review)));
      cases.stars.push(stars[review]);
    }
    cases.groups.push(cases.stars.length);
  }
  return cases;
}

/** A prior that takes all themes to be alike. @param {Cases} cases @param {number} themes */
function typicalEffects({ causes, stars, groups }, themes) {
  const sideOf = (/** @type {number} */ cause) => Number(cause >= themes);
  const bySide = { starts: causes.starts, items: causes.items.map(sideOf) };
  const { means, variances } = regress({ causes: bySide, stars, groups }, [0, 0], [1, 1]);
  const sides = range(0, 2 * themes).map(sideOf);
  return {
    means: sides.map((side) => means[side]),
    variances: sides.map((side) => variances[side] + SPREAD ** 2),
  };
}

/**
 * For each theme, what the scope's mean stars would gain without these complaints.
 * @param {Run} run @param {ReturnType<typeof effectsOf>} effects
 * @param {{negative: number[][], positive: number[][]}} sides Opinions by theme.
 * @param {boolean} some Whether those are only some of a theme's opinions in the scope.
 */
export function costsOf({ themes, reviews, opinions }, effects, { negative, positive }, some) {
  if (!effects) return null;
  const used = new Uint8Array(reviews.size);
  for (const review of effects.rated) used[review] = 1;
  const lastTheme = new Int32Array(reviews.size).fill(-1);
  return themes.map((_, theme) => {
    let complaining = 0;
    for (const opinion of negative[theme].concat(positive[theme])) {
      const review = opinions.review[opinion];
      if (!used[review] || lastTheme[review] === theme || praises(opinions, opinion)) continue;
      lastTheme[review] = theme;
      complaining++;
    }
    const share = (!some && effects.shares?.[theme]) || complaining / effects.rated.length;
    const mean = effects.means[theme];
    const ofShare = (mean ** 2 * share * (1 - share)) / effects.reviews;
    const margin = Z * Math.sqrt(share ** 2 * effects.variances[theme] + ofShare);
    const value = -mean * share;
    return { value: rounded(value), low: rounded(value - margin), high: rounded(value + margin) };
  });
}

/** @param {number} stars */
function rounded(stars) {
  return Number(stars.toFixed(DECIMALS));
}

/**
 * Verdicts on the whole restate the stars, and would hide their causes.
 * @param {Run} run @param {number} review
 */
function causesIn({ themes, reviews, sentences, opinions }, review) {
  const stop = sentences.firstOpinion[reviews.firstSentence[review + 1]];
  /** @type {number[]} */
  const causes = [];
  for (let at = sentences.firstOpinion[reviews.firstSentence[review]]; at < stop; at++) {
    const theme = opinions.theme[at];
    if (theme < 0 || themes[theme].whole) continue;
    const cause = theme + (praises(opinions, at) ? themes.length : 0);
    if (!causes.includes(cause)) causes.push(cause);
  }
  return causes;
}

/**
 * By the words alone: a side that the stars decided cannot also explain them.
 * @param {Run["opinions"]} opinions @param {number} opinion
 */
function praises({ sign, turned }, opinion) {
  return sign[opinion] > 0 !== turned[opinion] > 0;
}
