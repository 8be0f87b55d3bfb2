// Least squares within groups, under a normal prior, with errors of unequal sizes (HC2).
// It gives what `regress` in answers/summary/impact.py does, without a dense row for each review.

import { sum } from "./statistics.js";

/** @typedef {Float64Array[]} Matrix */
/**
 * Lists of numbers, one after another. Thousands of small arrays would take most of the time.
 * @typedef {{starts: number[], items: number[]}} Lists
 *
 * @typedef {object} Cases
 * @property {Lists} causes Of each case. A cause is listed as often as it is present.
 * @property {number[]} stars
 * @property {number[]} groups Where each group's cases start, and where the last ends.
 *
 * @typedef {ReturnType<typeof centred>} Centred
 */

const LEAST_VARIANCE = 0.05;

/** @param {Cases} cases @param {number[]} prior @param {number[]} priorVariances */
export function regress(cases, prior, priorVariances) {
  const [data, count] = [centred(cases, prior.length), cases.stars.length];
  const products = scatter(data, new Float64Array(count).fill(1));
  const surprise = products.map((row, at) => data.covariances[at] - dot(row, prior));
  const solve = (/** @type {number} */ noise) => {
    const inverse = inverted(withDiagonal(products, (at) => noise / priorVariances[at]));
    const means = inverse.map((row, at) => prior[at] + dot(row, surprise));
    return { inverse, means, squares: squaredErrors(data, inverse, means) };
  };
  const rough = solve(1).squares.reduce((total, square) => total + square, 0);
  const noise = Math.max(rough / Math.max(count, 1), LEAST_VARIANCE);
  const { inverse, means, squares } = solve(noise);
  const spread = withDiagonal(scatter(data, squares), (at) => noise ** 2 / priorVariances[at]);
  return { means, variances: inverse.map((row) => dot(row, times(spread, row))) };
}

/**
 * Each group's causes with their means, and the stars less theirs.
 * @param {Cases} cases @param {number} size
 */
function centred({ causes, stars, groups }, size) {
  const present = /** @type {Lists} */ ({ starts: [0], items: [] });
  const [counts, covariances] = [new Int32Array(size), new Float64Array(size)];
  const deviations = new Float64Array(stars.length);
  const shares = [];
  for (let group = 0; group + 1 < groups.length; group++) {
    const [first, stop] = [groups[group], groups[group + 1]];
    const mean = sum(stars.slice(first, stop)) / (stop - first);
    for (let row = first; row < stop; row++) {
      deviations[row] = stars[row] - mean;
      for (let at = causes.starts[row]; at < causes.starts[row + 1]; at++) {
        if (!counts[causes.items[at]]++) present.items.push(causes.items[at]);
        covariances[causes.items[at]] += deviations[row];
      }
    }
    for (let at = present.starts[group]; at < present.items.length; at++) {
      shares.push(counts[present.items[at]] / (stop - first));
      counts[present.items[at]] = 0;
    }
    present.starts.push(present.items.length);
  }
  return { size, causes, groups, present, shares, deviations, covariances };
}

/**
 * The weighted sum of x xᵀ, where x is a case less its group's mean.
 * @param {Centred} data @param {Float64Array} weights
 */
function scatter({ size, causes, groups, present, shares }, weights) {
  const matrix = Array.from({ length: size }, () => new Float64Array(size));
  const sums = new Float64Array(size);
  for (let group = 0; group + 1 < groups.length; group++) {
    let total = 0;
    sums.fill(0);
    for (let row = groups[group]; row < groups[group + 1]; row++) {
      const [first, stop] = [causes.starts[row], causes.starts[row + 1]];
      total += weights[row];
      for (let i = first; i < stop; i++) {
        sums[causes.items[i]] += weights[row];
        for (let j = first; j < stop; j++) matrix[causes.items[i]][causes.items[j]] += weights[row];
      }
    }
    const [first, stop] = [present.starts[group], present.starts[group + 1]];
    for (let i = first; i < stop; i++) {
      const line = matrix[present.items[i]];
      const excess = total * shares[i] - sums[present.items[i]];
      for (let j = first; j < stop; j++) {
        line[present.items[j]] += excess * shares[j] - shares[i] * sums[present.items[j]];
      }
    }
  }
  return matrix;
}

/**
 * Each enlarged by its leverage.
 * @param {Centred} data @param {Matrix} inverse @param {number[]} means
 */
function squaredErrors({ size, causes, groups, present, shares, deviations }, inverse, means) {
  const [squares, pulls] = [new Float64Array(deviations.length), new Float64Array(size)];
  for (let group = 0; group + 1 < groups.length; group++) {
    let base = 1 / (groups[group + 1] - groups[group]);
    let offset = 0;
    for (let i = present.starts[group]; i < present.starts[group + 1]; i++) {
      const cause = present.items[i];
      pulls[cause] = 0;
      for (let j = present.starts[group]; j < present.starts[group + 1]; j++) {
        pulls[cause] += inverse[cause][present.items[j]] * shares[j];
      }
      base += pulls[cause] * shares[i];
      offset += means[cause] * shares[i];
    }
    for (let row = groups[group]; row < groups[group + 1]; row++) {
      let leverage = base;
      let error = deviations[row] + offset;
      for (let i = causes.starts[row]; i < causes.starts[row + 1]; i++) {
        const cause = causes.items[i];
        error -= means[cause];
        leverage -= 2 * pulls[cause];
        for (let j = causes.starts[row]; j < causes.starts[row + 1]; j++) {
          leverage += inverse[cause][causes.items[j]];
        }
      }
      squares[row] = error ** 2 / Math.max(1 - leverage, 1e-9);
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
