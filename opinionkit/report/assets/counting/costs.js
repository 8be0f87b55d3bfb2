// What each theme's complaints cost in stars, as answers/summary/impact.py has it.

import { range } from "../data/run.js";
import { regress } from "./regression.js";
import { Z } from "./statistics.js";

/** @import { Run } from "../data/run.js" */
/** @import { Case } from "./regression.js" */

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
  const { stars, product, moved } = run.reviews;
  const rated = scope
    .filter((review) => !Number.isNaN(stars[review]))
    .sort((a, b) => a + moved[a] - (b + moved[b]))
    .slice(0, run.effects?.most);
  if (!run.effects || !rated.length) return null;
  const { means, variances, shares, reviews, wholeRun } = run.effects;
  if (unfiltered && wholeRun) return { means, variances, shares, reviews, rated };
  /** @type {Case[][]} */
  const groups = product.values.map(() => []);
  for (const review of rated) {
    groups[product.codes[review]].push({ causes: causesIn(run, review), stars: stars[review] });
  }
  const prior =
    rated.length < run.effects.enough
      ? { means, variances: variances.map((variance) => variance + LOCAL_SPREAD ** 2) }
      : typicalEffects(groups, run.themes.length);
  const found = regress(groups, prior.means, prior.variances);
  return { ...found, shares: null, reviews: rated.length, rated };
}

/** A prior that takes all themes to be alike. @param {Case[][]} groups @param {number} themes */
function typicalEffects(groups, themes) {
  const sideOf = (/** @type {number} */ cause) => Number(cause >= themes);
  const bySide = groups.map((cases) =>
    cases.map(({ causes, stars }) => ({ causes: causes.map(sideOf), stars })),
  );
  const { means, variances } = regress(bySide, [0, 0], [1, 1]);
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
  return themes.map((_, theme) => {
    const complaining = new Set();
    for (const opinion of negative[theme].concat(positive[theme])) {
      const review = opinions.review[opinion];
      if (used[review] && !praises(opinions, opinion)) {
        complaining.add(review);
      }
    }
    const share = (!some && effects.shares?.[theme]) || complaining.size / effects.rated.length;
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

/** Verdicts on the whole restate the stars, and would hide their causes. @param {Run} run @param {number} review */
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

/** By the words alone: a side that the stars decided cannot also explain them.
 * @param {Run["opinions"]} opinions @param {number} opinion */
function praises({ sign, turned }, opinion) {
  return sign[opinion] > 0 !== turned[opinion] > 0;
}
