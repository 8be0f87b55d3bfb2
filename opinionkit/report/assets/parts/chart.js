// A figure over time. Each period is a link to its sentences, and the arrow keys move among them.

import { shareOf, sum } from "../counting/statistics.js";
import { addressOf } from "../data/state.js";
import { h } from "./dom.js";
import { csvButton } from "./download.js";
import { amount, amountWithUnit, estimateOf } from "./figures.js";
import { percent, periodName, spanName } from "./format.js";

/** @import { Estimate } from "../counting/statistics.js" */
/** @import { Rise } from "../counting/themes.js" */
/** @import { Period } from "../counting/timeline.js" */
/** @import { Changes } from "../data/state.js" */
/** @import { Page } from "../main.js" */
/**
 * @typedef {Estimate & {reviews: number, of: number}} Point
 * @typedef {object} Series
 * @property {string} title
 * @property {string} tone
 * @property {Point[]} points One for each period of the scope.
 * @property {(point: Point, leadsTo: Changes) => string} describe
 * @property {(value: number) => string} tick
 * @property {[number, number]} limits What a value can be.
 * @property {Changes} changes What leads to its sentences.
 * @property {Rise | null} [rise]
 */

/** A period with fewer reviews is drawn hollow, and does not set the scale. */
const SOLID_REVIEWS = 10;
/** A sparkline's height stands for at least so many, or a single review would draw a peak. */
const SPARK_REVIEWS = 5;
const LONGEST_GAP = 2;
const LABELS = 4;
const STEPS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1];
const MOVES = new Map(Object.entries({ ArrowLeft: -1, ArrowRight: 1, Home: -1e9, End: 1e9 }));

/**
 * The share of the scope that some reviews are.
 * @param {Page} page @param {number[]} reviews
 * @param {Pick<Series, "title" | "tone" | "changes" | "rise">} series
 */
export function shareChart(page, reviews, series) {
  const { count, totals } = page.selection.scope.timeline();
  const points = count(reviews).map((hits, at) => ({
    ...shareOf(hits, totals[at]),
    reviews: hits,
    of: totals[at],
  }));
  /** @type {Series["describe"]} */
  const describe = (it, to) =>
    `${percent(it.value)}, ${amount(page, it.reviews, to)} of ${amountWithUnit(page, it.of, to)}`;
  const tick = (/** @type {number} */ share) => `${Number((100 * share).toFixed(1))}%`;
  return chart(page, { ...series, points, describe, tick, limits: [0, 1] });
}

/** @param {Page} page @param {Series} series */
export function chart(page, series) {
  const { periods, unit } = page.selection.scope.timeline();
  if (periods.length < 2 || !series.points.some((point) => point.of)) return null;
  const { points, title, tick, rise } = series;
  const [across, isSolid] = [placesOf(periods), solidity(points)];
  const ticks = ticksOf(points.filter(isSolid), series.limits);
  const [bottom, top] = [ticks[0], ticks[ticks.length - 1]];
  const down = (/** @type {number} */ value) =>
    100 * Math.min(Math.max((top - value) / (top - bottom), 0), 1);
  /** @param {"value" | "low" | "high"} key */
  const line = (key) =>
    points.flatMap((it, at) => (isSolid(it) ? `${across.middle(at)},${down(it[key])}` : []));
  const most = Math.max(...points.map((point) => point.of));
  const links = points.map((point, at) => {
    const changes = { ...series.changes, since: periods[at].since, until: periods[at].until };
    const name = (unit === "week" ? "Week of " : "") + periodName(periods[at]);
    const label = `${name}: ${point.of ? series.describe(point, changes) : "no reviews"}`;
    return h(
      `a.period.${isSolid(point) ? "" : "thin"}.${across.middle(at) > 50 ? "late" : ""}`,
      {
        href: addressOf(page.state, { ...changes, ...within(page, periods[at]) }),
        tabindex: at === periods.length - 1 ? 0 : -1,
        style: `left:${across.start(at)}%;width:${across.width}%`,
      },
      h("span.volume", { style: `height:${(14 * point.of) / most}px` }),
      point.of > 0 && h("span.dot", { style: `top:${down(point.value)}%` }),
      h("span.tip", label),
    );
  });
  const span = rise && across.start(rise.stop - 1) + across.width - across.start(rise.start);
  return h(
    `figure.chart.${series.tone}`,
    h(
      "figcaption.head",
      h("h3", `${title}, by ${unit}`),
      csvButton(`${title.toLowerCase()} by ${unit}`, () => tableOf(page, series)),
    ),
    h(
      "div.plot",
      { onkeydown: moveFocus },
      h(
        "div",
        { "aria-hidden": "true" },
        rise && h("span.risen", { style: `left:${across.start(rise.start)}%;width:${span}%` }, "▲"),
        ticks.map((value) =>
          h("span.tick", { style: `top:${down(value)}%` }, h("span", tick(value))),
        ),
        h(
          "svg",
          { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
          h("path.band", { d: `M${[...line("high"), ...line("low").reverse()].join("L")}Z` }),
          h("path.line", { d: `M${line("value").join("L")}` }),
        ),
        labelsOf(periods, across.middle),
      ),
      links,
    ),
  );
}

/** A glimpse of a share over time. @param {Page} page @param {number[]} reviews */
export function sparkline(page, reviews) {
  const { periods, totals, count } = page.selection.scope.timeline();
  const points = count(reviews).map((hits, at) => ({
    value: hits / totals[at],
    of: totals[at],
    at,
  }));
  const solid = points.filter(solidity(points));
  if (solid.length < 2) return null;
  const across = placesOf(periods);
  const least = Math.min((SPARK_REVIEWS * solid.length) / sum(solid.map(({ of }) => of)), 1);
  const top = Math.max(...solid.map(({ value }) => value), least);
  const corners = solid.map(({ value, at }) => `${across.middle(at)},${100 - (100 * value) / top}`);
  const [first, last] = [solid[0], solid[solid.length - 1]].map(({ at }) => across.middle(at));
  const viewBox = `${first} 0 ${last - first} 100`;
  return h(
    "svg.sparkline",
    { viewBox, preserveAspectRatio: "none", "aria-hidden": "true" },
    h("path.band", { d: `M${first},100L${corners.join("L")}L${last},100Z` }),
    h("path.line", { d: `M${corners.join("L")}` }),
  );
}

/**
 * The part of some periods that the filters allow.
 * @param {Page} page @param {Period} first @param {Period} last
 */
export function within({ state }, first, last = first) {
  return {
    since: state.since > first.since ? state.since : first.since,
    until: state.until && state.until < last.until ? state.until : last.until,
  };
}

/** @param {Rise} rise */
export function riseName({ first, last }) {
  return spanName(first.since, last.until);
}

/** In percent of the width. A stray date leaves only a short gap. @param {Period[]} periods */
function placesOf(periods) {
  const slots = [0];
  for (let at = 1; at < periods.length; at++) {
    slots.push(
      slots[at - 1] + Math.min(periods[at].number - periods[at - 1].number, LONGEST_GAP + 1),
    );
  }
  const width = 100 / (slots[slots.length - 1] + 1);
  const start = (/** @type {number} */ at) => slots[at] * width;
  return { width, start, middle: (/** @type {number} */ at) => start(at) + width / 2 };
}

/** Where most periods are thin, none is set apart. @param {{of: number}[]} points */
function solidity(points) {
  const filled = points.filter(({ of }) => of);
  const thin = filled.filter(({ of }) => of < SOLID_REVIEWS).length;
  const fewest = thin > filled.length / 2 ? 1 : SOLID_REVIEWS;
  return (/** @type {{of: number}} */ point) => point.of >= fewest;
}

/** A share's scale starts at zero. @param {Point[]} points @param {[number, number]} limits */
function ticksOf(points, [least, most]) {
  const low = least && Math.max(Math.min(...points.map((it) => (it.value + it.low) / 2)), least);
  const high = Math.min(Math.max(...points.map((it) => (it.value + it.high) / 2)), most);
  const step = STEPS.find((each) => high - low <= 4 * each && each >= least / 4) ?? 1;
  const first = Math.min(Math.floor(low / step), most / step - 1);
  const length = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length }, (_, at) => (first + at) * step);
}

/** @param {Period[]} periods @param {(at: number) => number} middle */
function labelsOf(periods, middle) {
  let next = 0;
  return periods.map((period, at) => {
    if (middle(at) < next || middle(at) > 100 - 25 / LABELS) return null;
    next = middle(at) + 99 / LABELS;
    return h("span.when", { style: `left:${middle(at)}%` }, periodName(period));
  });
}

/** @param {Page} page @param {Series} series */
function tableOf(page, { points }) {
  return page.selection.scope.timeline().periods.map(({ since, until }, at) => ({
    since,
    until,
    reviews: estimateOf(page, points[at].reviews).value,
    of_reviews: estimateOf(page, points[at].of).value,
    value: points[at].value,
    low: points[at].low,
    high: points[at].high,
  }));
}

/** @param {Event} event */
function moveFocus(event) {
  const move = MOVES.get(/** @type {KeyboardEvent} */ (event).key);
  if (!move || /** @type {KeyboardEvent} */ (event).altKey) return;
  const links = [.../** @type {Element} */ (event.currentTarget).querySelectorAll("a")];
  const at = links.indexOf(/** @type {HTMLAnchorElement} */ (event.target));
  const next = links[Math.min(Math.max(at + move, 0), links.length - 1)];
  for (const link of links) link.tabIndex = link === next ? 0 : -1;
  next.focus();
  event.preventDefault();
}
