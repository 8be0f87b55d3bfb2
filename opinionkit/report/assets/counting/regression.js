// Least squares within groups, under a normal prior, with errors of unequal sizes (HC2).
// It gives what `regress` in answers/summary/impact.py does, without a dense row for each review.

import { sum } from "./statistics.js";

/** @typedef {{causes: number[], stars: number}} Case Each cause is listed as often as it is present. */
/** @typedef {Float64Array[]} Matrix */
/** @typedef {ReturnType<typeof centred>} Group */

const LEAST_VARIANCE = 0.05;

/** @param {Case[][]} grouped @param {number[]} prior @param {number[]} priorVariances */
export function regress(grouped, prior, priorVariances) {
  const size = prior.length;
  const groups = grouped.filter(({ length }) => length > 1).map((it) => centred(it, size));
  const count = sum(groups.map(({ cases }) => cases.length));
  const products = scatter(groups, size, new Float64Array(count).fill(1));
  const surprise = products.map((row) => -dot(row, prior));
  for (const { cases, meanStars } of groups) {
    for (const it of cases) for (const cause of it.causes) surprise[cause] += it.stars - meanStars;
  }
  const solve = (/** @type {number} */ noise) => {
    const inverse = inverted(withDiagonal(products, (at) => noise / priorVariances[at]));
    const means = inverse.map((row, at) => prior[at] + dot(row, surprise));
    return { inverse, means, squares: squaredErrors(groups, count, inverse, means) };
  };
  const rough = solve(1).squares.reduce((total, square) => total + square, 0);
  const noise = Math.max(rough / Math.max(count, 1), LEAST_VARIANCE);
  const { inverse, means, squares } = solve(noise);
  const spread = withDiagonal(
    scatter(groups, size, squares),
    (at) => noise ** 2 / priorVariances[at],
  );
  const variances = inverse.map((row) => dot(row, times(spread, row)));
  return { means, variances };
}

/** @param {Case[]} cases @param {number} size */
function centred(cases, size) {
  const shares = new Float64Array(size);
  for (const { causes } of cases) for (const cause of causes) shares[cause] += 1 / cases.length;
  const present = [...shares.keys()].filter((cause) => shares[cause]);
  return { cases, shares, present, meanStars: sum(cases.map(({ stars }) => stars)) / cases.length };
}

/** The weighted sum of x xᵀ, where x is a case less its group's mean.
 * @param {Group[]} groups @param {number} size @param {Float64Array} weights */
function scatter(groups, size, weights) {
  const matrix = Array.from({ length: size }, () => new Float64Array(size));
  const sums = new Float64Array(size);
  let at = 0;
  for (const { cases, shares, present } of groups) {
    let total = 0;
    sums.fill(0);
    for (const { causes } of cases) {
      const weight = weights[at++];
      total += weight;
      for (const i of causes) {
        sums[i] += weight;
        for (const j of causes) matrix[i][j] += weight;
      }
    }
    for (const i of present) {
      const excess = total * shares[i] - sums[i];
      for (const j of present) matrix[i][j] += excess * shares[j] - shares[i] * sums[j];
    }
  }
  return matrix;
}

/** Each enlarged by its leverage.
 * @param {Group[]} groups @param {number} count @param {Matrix} inverse @param {number[]} means */
function squaredErrors(groups, count, inverse, means) {
  const squares = new Float64Array(count);
  const pulls = new Float64Array(means.length);
  let at = 0;
  for (const { cases, shares, present, meanStars } of groups) {
    pulls.fill(0);
    for (const i of present) for (const j of present) pulls[i] += inverse[i][j] * shares[j];
    const base = dot(pulls, shares) + 1 / cases.length;
    const offset = dot(means, shares) - meanStars;
    for (const { causes, stars } of cases) {
      let [leverage, error] = [base, stars + offset];
      for (const i of causes) {
        error -= means[i];
        leverage -= 2 * pulls[i];
        for (const j of causes) leverage += inverse[i][j];
      }
      squares[at++] = error ** 2 / Math.max(1 - leverage, 1e-9);
    }
  }
  return squares;
}

/** Gauss and Jordan's way. A positive definite matrix needs no pivoting. @param {Matrix} matrix */
function inverted(matrix) {
  const rows = matrix.map((row) => row.slice());
  for (const [k, pivot] of rows.entries()) {
    const scale = 1 / pivot[k];
    pivot[k] = 1;
    for (let j = 0; j < pivot.length; j++) pivot[j] *= scale;
    for (const row of rows) {
      if (row === pivot) continue;
      const factor = row[k];
      row[k] = 0;
      for (let j = 0; j < row.length; j++) row[j] -= factor * pivot[j];
    }
  }
  return rows;
}

/** @param {Matrix} matrix @param {(at: number) => number} added */
function withDiagonal(matrix, added) {
  return matrix.map((row, at) => row.with(at, row[at] + added(at)));
}

/** @param {Matrix} matrix @param {Float64Array} vector */
function times(matrix, vector) {
  return matrix.map((row) => dot(row, vector));
}

/** @param {ArrayLike<number>} first @param {ArrayLike<number>} second */
function dot(first, second) {
  let total = 0;
  for (let at = 0; at < first.length; at++) total += first[at] * second[at];
  return total;
}
