// Numbers, dates and names in words.

import { periodOf, UNITS } from "../counting/timeline.js";

/** @import { Period } from "../counting/timeline.js" */

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const GROUPED = new Intl.NumberFormat("en");
const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

/** @param {number} count */
export function grouped(count) {
  return GROUPED.format(count);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}

/** @param {number} value @param {number} decimals */
export function fixed(value, decimals = 2) {
  const digits = Math.abs(value).toFixed(decimals);
  return value < 0 && Number(digits) ? `−${digits}` : digits;
}

/** @param {number} value @param {number} decimals */
export function signed(value, decimals = 1) {
  const digits = fixed(value, decimals);
  return Number(digits) > 0 ? `+${digits}` : digits;
}

/** A name such as "iPhone" stays as it is. @param {string} name */
export function capital(name) {
  return name === name.toLowerCase() ? name.replace(/^./, (first) => first.toUpperCase()) : name;
}

/** @param {string} name */
export function columnName(name) {
  return capital(name.replaceAll("_", " "));
}

/** @param {string} column @param {string} value */
export function valueName(column, value) {
  if (column === "language" && /^[a-z]{2,3}$/.test(value)) return LANGUAGES.of(value) ?? value;
  return value || "none given";
}

/** @param {string} day */
export function dayName(day) {
  return `${Number(day.slice(8))} ${monthName(day)}`;
}

/** @param {Period} period */
export function periodName({ unit, since }) {
  const year = since.slice(0, 4);
  if (unit === "year") return year;
  if (unit === "quarter") return `Q${Math.ceil(Number(since.slice(5, 7)) / 3)} ${year}`;
  return unit === "month" ? monthName(since) : dayName(since);
}

/** As short as the two days allow. Either may be "". @param {string} since @param {string} until */
export function spanName(since, until) {
  if (!since || !until) return since ? `from ${dayName(since)}` : `until ${dayName(until)}`;
  const [first, last] = UNITS.filter((unit) => unit !== "week")
    .map((unit) => [periodOf(since, unit), periodOf(until, unit)])
    .findLast(([start, end]) => start.since === since && end.until === until)
    ?.map(periodName) ?? [since, until];
  if (first === last) return first;
  const [words, ending] = [first.split(" "), last.split(" ")];
  while (words.at(-1) === ending.pop()) words.pop();
  return `${words.join(" ")} to ${last}`;
}

/** @param {string} day */
function monthName(day) {
  return `${MONTHS[Number(day.slice(5, 7)) - 1]} ${day.slice(0, 4)}`;
}
