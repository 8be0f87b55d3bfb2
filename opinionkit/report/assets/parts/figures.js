// Links, counts and the frames that the views share.

import { addressOf, filtersOf } from "../data/state.js";
import { h, spoken } from "./dom.js";
import { grouped } from "./format.js";

/** @import { Changes } from "../data/state.js" */
/** @import { Page } from "../main.js" */
/** @import { Child, Children } from "./dom.js" */
/** @typedef {"reviews" | "sentences"} Unit */

const ESTIMATE_DIGITS = 2;

/** @param {Page} page @param {Changes} changes @param {Children} children */
export function link({ state }, changes, ...children) {
  return h("a", { href: addressOf(state, changes) }, children);
}

/**
 * What a count in the page's rows stands for. Where those are a sample, the run's own total
 * replaces it if the page has that, and otherwise it is scaled up.
 * @param {Page} page @param {number} count
 * @param {Changes} changes What leads to the counted.
 * @param {Unit} unit
 */
export function amountOf(page, count, changes = {}, unit = "reviews") {
  const { run, state } = page;
  const { theme, polarity, ...others } = { ...state, ...changes };
  const total =
    !filtersOf({ ...others, theme: "", polarity: "" }) &&
    run.totals?.counts.find((it) => it.theme === theme && it.polarity === polarity);
  if (total) return { value: total[unit], exact: true };
  return others.alert ? { value: count, exact: true } : estimateOf(page, count);
}

/**
 * A search is not scaled up, since it says what it covers.
 * @param {Page} page @param {number} count
 */
export function estimateOf({ run, state }, count) {
  if (!run.totals || state.words) return { value: count, exact: true };
  const scaled = (count * run.totals.members) / run.reviews.size;
  return { value: Math.round(Number(scaled.toPrecision(ESTIMATE_DIGITS))), exact: false };
}

/** @param {Parameters<typeof amountOf>} count */
export function amount(...count) {
  const { value, exact } = amountOf(...count);
  return (exact ? "" : "≈") + grouped(value);
}

/**
 * As "3 reviews".
 * @param {Page} page @param {number} count @param {Changes} changes @param {Unit} unit
 */
export function amountWithUnit(page, count, changes = {}, unit = "reviews") {
  const written = amount(page, count, changes, unit);
  return `${written} ${written === "1" ? unit.slice(0, -1) : unit}`;
}

/**
 * @param {string} kind Its classes. @param {{title: Child, tools?: Child}} head
 * @param {Children} children
 */
export function section(kind, { title, tools }, ...children) {
  const heading = h("h2", { tabindex: -1 }, title);
  return h(`section.${kind}`, h("div.head", heading, h("div.tools", tools)), children);
}

/** It repeats a number beside it. @param {number} share Of its full length. @param {string} tone */
export function bar(share, tone) {
  const length = 100 * Math.min(Math.max(share, 0) || 0, 1);
  return h(`span.bar.${tone}`, h("span", { style: `width:${length.toFixed(1)}%` }));
}

/** @param {string} sign @param {string} meaning */
export function symbol(sign, meaning) {
  return [h("span", { "aria-hidden": "true" }, sign), spoken(meaning)];
}

/**
 * The first few of a list, and a link that shows the others or hides them again.
 * @template T @param {Page} page @param {string} name @param {T[]} items @param {number} few
 */
export function folded(page, name, items, few) {
  const open = page.state.expanded === name;
  const label = open ? "Show fewer" : `Show ${grouped(items.length - few)} more`;
  const toggle = link(page, { expanded: open ? "" : name }, label, spoken(` (${name})`));
  const onPaper = !open && h("span.paper", `The first ${few} of ${grouped(items.length)}.`);
  return {
    shown: open ? items : items.slice(0, few),
    more: items.length > few && h("p.more", toggle, onPaper),
  };
}
