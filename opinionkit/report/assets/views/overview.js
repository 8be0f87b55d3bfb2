// What to fix first, what is praised, what is asked for, what is new, and how it has moved.

import { starsOf } from "../counting/groups.js";
import { distinct } from "../counting/selection.js";
import { meanOf } from "../counting/statistics.js";
import { narrowsSentences } from "../data/state.js";
import { chart, shareChart } from "../parts/chart.js";
import { h } from "../parts/dom.js";
import { amountWithUnit, section } from "../parts/figures.js";
import { fixed } from "../parts/format.js";
import { alertBanner, alertList } from "./alerts.js";
import { headline } from "./headline.js";
import { complaints, themeList } from "./themes.js";

/** @import { Page } from "../main.js" */

/** With fewer values a mean's interval says nothing. */
const FEWEST_FOR_INTERVAL = 5;

/** @param {Page} page */
export function overview(page) {
  const asked = (/** @type {string} */ side) => [side, ""].includes(page.state.polarity);
  /** @type {Set<number>} */
  const quoted = new Set();
  return [
    headline(page),
    alertBanner(page),
    asked("negative") && complaints(page, quoted),
    h(
      "div.pair",
      asked("positive") && themeList(page, "positive", quoted),
      asked("request") && themeList(page, "request", quoted),
    ),
    alertList(page),
    overTime(page),
  ];
}

/** @param {Page} page */
function overTime(page) {
  const charts = [starsChart(page), complaintChart(page)].filter(Boolean);
  const hint = "Shading is the 95% interval, and grey bars show how many reviews there are.";
  return (
    charts.length > 0 &&
    section(
      "time",
      { title: "Over time" },
      h("div.pair", charts),
      h("p.hint", hint, h("span.screen", " Choose a period to read it.")),
    )
  );
}

/** @param {Page} page */
function starsChart(page) {
  const { scope, reviews } = page.selection;
  const points = scope
    .timeline()
    .split(reviews)
    .map((own) => {
      const stars = starsOf(page.run, own);
      const mean = meanOf(stars);
      const interval = stars.length < FEWEST_FOR_INTERVAL && { low: 1, high: 5 };
      return { ...mean, ...interval, reviews: stars.length, of: stars.length };
    });
  return chart(page, {
    title: "Mean stars",
    tone: "other",
    points,
    describe: (point, to) => `${fixed(point.value)} stars, ${amountWithUnit(page, point.of, to)}`,
    tick: (stars) => `${stars}`,
    limits: [1, 5],
    changes: { view: "sentences" },
  });
}

/** @param {Page} page */
function complaintChart(page) {
  const { run, state, selection } = page;
  if (narrowsSentences(state)) {
    const series = {
      title: "Reviews that match",
      tone: state.polarity,
      changes: { view: "sentences" },
    };
    return shareChart(page, selection.reviews, series);
  }
  const negative = selection.sentences.filter((sentence) => run.sentences.sign[sentence] < 0);
  return shareChart(page, distinct(run.sentences.review, negative), {
    title: "Reviews with a negative sentence",
    tone: "negative",
    changes: { view: "sentences", polarity: "negative" },
  });
}
