// Intervals and tests, as in answers/trends/statistics.py. The review is the unit.

export const LEVEL = 0.05;
export const Z = 1.959963984540054;
const FEWEST_IN_A_RISE = 2;
const SHORT_RUN = 16;
const NEGLIGIBLE = 1e-12;

/** @typedef {{value: number, low: number, high: number}} Estimate With its 95% interval. */

/** With Wilson's interval. @param {number} hits @param {number} total @returns {Estimate} */
export function shareOf(hits, total) {
  const centre = (hits + Z ** 2 / 2) / (total + Z ** 2);
  const half = (Z * Math.sqrt((hits * (total - hits)) / total + Z ** 2 / 4)) / (total + Z ** 2);
  return { value: hits / total, low: Math.max(centre - half, 0), high: Math.min(centre + half, 1) };
}

/**
 * With Student's interval, from a series that is close for five values or more.
 * @param {number[]} values
 */
export function meanOf(values) {
  const value = sum(values) / values.length;
  const freedom = values.length - 1;
  const variance = sum(values.map((each) => (each - value) ** 2)) / freedom;
  const t = Z + 2.372 / freedom + 2.823 / freedom ** 2 + 2.556 / freedom ** 3;
  const half = t * Math.sqrt(variance / values.length);
  return { value, low: value - half, high: value + half };
}

/** @param {number[]} values */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/**
 * The run of periods whose share stands out most from all before it, unless chance explains it.
 * @param {number[]} hits @param {number[]} totals @param {number} series How many are searched.
 */
export function steepestRise(hits, totals, series) {
  const [hitSums, totalSums] = [runningSums(hits), runningSums(totals)];
  const windows = windowsOf(hits.length);
  let best;
  for (const [start, stop] of windows) {
    const inside = hitSums[stop] - hitSums[start];
    const expected = 1 - totalSums[start] / totalSums[stop];
    if (inside < FEWEST_IN_A_RISE || inside <= expected * hitSums[stop] + 1e-9) continue;
    const chance = binomialTail(inside, hitSums[stop], expected);
    if (!best || chance < best.chance) best = { start, stop, inside, chance };
  }
  if (!best) return null;
  const { start, stop, inside } = best;
  const size = totalSums[stop] - totalSums[start];
  const tests = Math.min(2 * (hits.length - 1), windows.length) * series;
  if (fisherTail(inside, size, hitSums[stop], totalSums[stop]) * tests >= LEVEL) return null;
  return { start, stop, before: hitSums[start] / totalSums[start], during: inside / size };
}

/**
 * Whether a group's share differs from that of all the others, by Fisher's exact test.
 * @param {number} hits @param {number} size @param {number} allHits @param {number} total
 * @param {number} tests How many such tests are made together.
 */
export function difference(hits, size, allHits, total, tests) {
  const higher = hits * total > allHits * size;
  const chance = higher
    ? fisherTail(hits, size, allHits, total)
    : fisherTail(size - hits, size, total - allHits, total);
  if (2 * chance * tests >= LEVEL) return "";
  return higher ? "higher" : "lower";
}

/**
 * Every short run, longer ones in doubling lengths, and each run to the end.
 * @param {number} size
 */
function windowsOf(size) {
  const windows = [];
  for (let start = 1; start < size; start++) {
    for (let length = 1; start + length < size; length += length < SHORT_RUN ? 1 : length) {
      windows.push([start, start + length]);
    }
    windows.push([start, size]);
  }
  return windows;
}

/** @param {number[]} values */
function runningSums(values) {
  const sums = [0];
  for (const value of values) sums.push(sums[sums.length - 1] + value);
  return sums;
}

/** @param {number} hits @param {number} trials @param {number} share */
function binomialTail(hits, trials, share) {
  const [yes, no] = [Math.log(share), Math.log1p(-share)];
  return tail(hits, trials, (at) => logChoices(trials, at) + at * yes + (trials - at) * no);
}

/** @param {number} hits @param {number} size @param {number} allHits @param {number} total */
function fisherTail(hits, size, allHits, total) {
  return tail(
    hits,
    Math.min(size, allHits),
    (at) =>
      logChoices(allHits, at) + logChoices(total - allHits, size - at) - logChoices(total, size),
  );
}

/**
 * From the mean or above it.
 * @param {number} first @param {number} last @param {(at: number) => number} logChance
 */
function tail(first, last, logChance) {
  let total = 0;
  for (let at = first; at <= last; at++) {
    const chance = Math.exp(logChance(at));
    total += chance;
    if (chance <= total * NEGLIGIBLE) break;
  }
  return total;
}

const logFactorials = [0];

/** @param {number} size @param {number} chosen */
function logChoices(size, chosen) {
  for (let next = logFactorials.length; next <= size; next++) {
    logFactorials.push(logFactorials[next - 1] + Math.log(next));
  }
  return logFactorials[size] - logFactorials[chosen] - logFactorials[size - chosen];
}
