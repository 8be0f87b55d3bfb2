// Cutting time into days, weeks, months, quarters or years, as answers/trends/periods.py does.

/** @import { Run } from "../data/run.js" */
/** @typedef {"day" | "week" | "month" | "quarter" | "year"} Unit */
/**
 * @typedef {object} Period
 * @property {Unit} unit
 * @property {number} number Its place among all periods, so that gaps show.
 * @property {string} since
 * @property {string} until
 * @typedef {ReturnType<typeof timelineOf>} Timeline
 */

/** @type {Unit[]} */
export const UNITS = ["day", "week", "month", "quarter", "year"];
const MONTHS = { month: 1, quarter: 3, year: 12 };
const REVIEWS_PER_PERIOD = 12;
const [FEWEST_PERIODS, MOST_PERIODS] = [8, 36];
const STRAY_SHARE = 0.02;
const MILLISECONDS = 86_400_000;
/** From a Monday to 1 January 1970. */
const WEEKDAY = 3;

/** The periods in which a scope has reviews. @param {Run} run @param {number[]} scope */
export function timelineOf(run, scope) {
  const { values, codes } = run.reviews.date;
  const counts = new Int32Array(values.length);
  for (const review of scope) counts[codes[review]]++;
  const present = [...values.keys()].filter((code) => code && counts[code]);
  const unit = fittingUnit(present.map((code) => ({ day: values[code], count: counts[code] })));
  /** @type {Period[]} */
  const periods = [];
  const places = new Int32Array(values.length).fill(-1);
  for (const code of present) {
    if (values[code] > (periods.at(-1)?.until ?? "")) periods.push(periodOf(values[code], unit));
    places[code] = periods.length - 1;
  }
  /** These reviews, by period. @param {number[]} reviews */
  const split = (reviews) => {
    const groups = periods.map(() => /** @type {number[]} */ ([]));
    for (const review of reviews) if (codes[review]) groups[places[codes[review]]].push(review);
    return groups;
  };
  const count = (/** @type {number[]} */ reviews) => split(reviews).map(({ length }) => length);
  const [first, last] = [values[present[0]], values[present[present.length - 1]]];
  return { unit, periods, split, count, totals: count(scope), undated: counts[0], first, last };
}

/** The period that holds a day. @param {string} day @param {Unit} unit @returns {Period} */
export function periodOf(day, unit) {
  const number = numberOf(day, unit);
  const until = shifted(startOf(number + 1, unit), -1);
  return { unit, number, since: written(startOf(number, unit)), until };
}

/** @param {string | Date} day @param {number} days */
export function shifted(day, days) {
  return written(new Date(new Date(day).getTime() + days * MILLISECONDS));
}

/** @param {Date} date */
function written(date) {
  return date.toISOString().slice(0, 10);
}

/** @param {string} day @param {Unit} unit */
function numberOf(day, unit) {
  const date = new Date(day);
  const days = date.getTime() / MILLISECONDS;
  if (unit === "day") return days;
  if (unit === "week") return Math.floor((days + WEEKDAY) / 7);
  return Math.floor((date.getUTCFullYear() * 12 + date.getUTCMonth()) / MONTHS[unit]);
}

/** @param {number} number @param {Unit} unit */
function startOf(number, unit) {
  if (unit === "day") return new Date(number * MILLISECONDS);
  if (unit === "week") return new Date((number * 7 - WEEKDAY) * MILLISECONDS);
  return new Date(new Date(0).setUTCFullYear(0, number * MONTHS[unit]));
}

/**
 * The shortest that leaves enough reviews in each. A few stray dates do not count.
 * @param {{day: string, count: number}[]} days In order. @returns {Unit}
 */
function fittingUnit(days) {
  const total = days.reduce((sum, { count }) => sum + count, 0);
  if (!total) return "year";
  const [first, last] = [STRAY_SHARE, 1 - STRAY_SHARE].map((share) => {
    let [at, left] = [0, Math.round(share * (total - 1))];
    while (left >= days[at].count) left -= days[at++].count;
    return days[at].day;
  });
  const allowed = Math.min(Math.max(total / REVIEWS_PER_PERIOD, FEWEST_PERIODS), MOST_PERIODS);
  return UNITS.find((unit) => numberOf(last, unit) - numberOf(first, unit) < allowed) ?? "year";
}
