// The overview's lists of themes.

import { distinct } from "../counting/selection.js";
import { namedIn, quoteOf, rankedThemes, riseOf } from "../counting/themes.js";
import { riseName, sparkline, within } from "../parts/chart.js";
import { h, separated, spoken } from "../parts/dom.js";
import { csvButton } from "../parts/download.js";
import {
  amount,
  amountOf,
  amountWithUnit,
  bar,
  folded,
  link,
  section,
  symbol,
} from "../parts/figures.js";
import { capital, fixed, percent, periodName } from "../parts/format.js";
import { quote } from "../parts/text.js";
import { alertsIn } from "./alerts.js";

/** @import { Side } from "../counting/selection.js" */
/** @import { Tally } from "../counting/themes.js" */
/** @import { Page } from "../main.js" */

const [COMPLAINTS, OTHERS, NAMES] = [6, 4, 3];
/** Among very many reviews a rise can be sure and still too small to matter. */
const MARKED_RISE = 1.2;
const LISTS = {
  positive: {
    title: "What is praised",
    name: "praise",
    none: "Nothing is praised in these reviews.",
  },
  request: {
    title: "What is asked for",
    name: "requests",
    none: "No request was found in these reviews.",
  },
};

/** @param {Page} page @param {Set<number>} quoted */
export function complaints(page, quoted) {
  const ranked = rankedThemes(page, "negative");
  const title = "What to fix first";
  if (!ranked.length) {
    return section("fix", { title }, h("p.quiet", "No theme draws complaints in these reviews."));
  }
  const { shown, more } = folded(page, "complaints", ranked, COMPLAINTS);
  const dated = page.selection.scope.timeline().periods.length > 1;
  const headings = [
    "Theme",
    ranked[0].cost && "Stars lost",
    "Reviews",
    dated && "Trend",
    "In their words",
  ];
  const rows = shown.map((tally, at) =>
    h(
      "tr",
      h("th", { scope: "row" }, h("span.rank", `${at + 1}`), name(page, tally), names(page, tally)),
      tally.cost && h("td.cost", cost(page, tally, ranked[0])),
      h(
        "td.count",
        count(page, tally),
        !tally.cost && bar(tally.reviews.length / ranked[0].reviews.length, "negative"),
      ),
      dated && h("td.trend.negative", sparkline(page, tally.reviews), trend(page, tally)),
      h("td.quote", quote(page, quoteOf(page.run, tally.opinions, quoted))),
    ),
  );
  const head = h(
    "tr",
    headings.map((text) => text && h("th", { scope: "col" }, text)),
  );
  return section(
    "fix",
    { title, tools: csvButton("complaints", () => tableOf(page, "negative")) },
    h("p.lead", lead(page, ranked[0])),
    h("table", h("thead", head), h("tbody", rows)),
    more,
  );
}

/** @param {Page} page @param {"positive" | "request"} side @param {Set<number>} quoted */
export function themeList(page, side, quoted) {
  const [ranked, list] = [rankedThemes(page, side), LISTS[side]];
  const { shown, more } = folded(page, list.name, ranked, OTHERS);
  const items = shown.map((tally) =>
    h(
      "li",
      h(
        "div.line",
        name(page, tally),
        bar(tally.reviews.length / ranked[0].reviews.length, side),
        h("span.count", count(page, tally)),
      ),
      quote(page, quoteOf(page.run, tally.opinions, quoted)),
    ),
  );
  return section(
    `list.${list.name}`,
    {
      title: list.title,
      tools: ranked.length > 0 && csvButton(list.name, () => tableOf(page, side)),
    },
    items.length ? h("ol", items) : h("p.quiet", list.none),
    more,
  );
}

/** @param {Page} page @param {Tally} tally */
function lead(page, { name, reviews, cost, changes }) {
  const share = percent(reviews.length / page.selection.scope.reviews.length);
  const complaints = `${amountWithUnit(page, reviews.length, changes)} (${share})`;
  const subject = h("b", h("bdi", name));
  if (!cost) {
    return [
      "The commonest complaint is about ",
      subject,
      `, in ${complaints}. This run cannot tell what it costs in stars.`,
    ];
  }
  if (cost.low <= 0) {
    return [
      "Complaints about ",
      subject,
      ` come first, in ${complaints}. What they cost is within chance.`,
    ];
  }
  const gain = h("b", `${fixed(cost.value)} stars`);
  return [
    "Start with ",
    subject,
    `. Without the complaints in ${complaints}, the mean rating would be about `,
    gain,
    " higher.",
  ];
}

/** @param {Page} page @param {Tally} tally */
function name(page, tally) {
  return h("span.name", link(page, tally.changes, h("bdi", capital(tally.name))));
}

/** @param {Page} page @param {Tally} tally */
function names(page, tally) {
  const others = namedIn(page.run, tally.opinions).filter(({ name }) => name !== tally.name);
  const links = others
    .slice(0, NAMES)
    .map(({ name }) => link(page, { ...tally.changes, named: name }, h("bdi", name)));
  return h("span.names", separated(links, ", "));
}

/** @param {Page} page @param {Tally} tally */
function count(page, { name, reviews, changes }) {
  const number = [h("b", amount(page, reviews.length, changes)), spoken(` reviews on ${name}`)];
  const share = percent(reviews.length / page.selection.scope.reviews.length);
  return [link(page, changes, number), " ", h("span.quiet", share)];
}

/** @param {Page} page @param {Tally} tally @param {Tally} costliest */
function cost(page, { cost, changes }, costliest) {
  return (
    cost && [
      link(page, changes, h("b", fixed(cost.value)), symbol("★", " stars")),
      h("span.quiet", ` ±${fixed(Math.max(cost.high - cost.value, 0.01))}`),
      bar(cost.value / Math.max(costliest.cost?.value ?? 0, 0.01), "negative"),
    ]
  );
}

/**
 * Only an alert, or a marked rise that lasts, gets a badge.
 * @param {Page} page @param {Tally} tally
 */
function trend(page, { name, reviews, changes }) {
  const rise = riseOf(page.selection, reviews);
  const alerted = !rise?.lasting && page.run.alerts.some((it) => it.name === name);
  const alert = alerted && alertsIn(page).find((it) => it.name === name);
  if (alert)
    return h("span.rising", link(page, alert.changes, h("b", symbol("▲ ", ""), "Up lately")));
  if (!rise) return h("span.quiet", "No clear rise");
  const leadsTo = { ...changes, ...within(page, rise.first, rise.last) };
  if (!rise.lasting) return h("span.quiet", link(page, leadsTo, `Rose (${riseName(rise)})`));
  if (rise.during < MARKED_RISE * rise.before) {
    return h("span.quiet", link(page, leadsTo, `Slightly up since ${periodName(rise.first)}`));
  }
  const since = h("b", symbol("▲ ", ""), `Up since ${periodName(rise.first)}`);
  const step = h("span.step", ` ${percent(rise.before)} to ${percent(rise.during)}`);
  return h("span.rising", link(page, leadsTo, since, step));
}

/** @param {Page} page @param {Side} side */
function tableOf(page, side) {
  const { run, selection } = page;
  return rankedThemes(page, side).map(({ name, opinions, reviews, cost, changes }) => {
    const [rise, best] = [riseOf(selection, reviews), quoteOf(run, opinions, new Set())];
    const sentences = distinct(run.opinions.sentence, opinions).length;
    return {
      theme: name,
      reviews: amountOf(page, reviews.length, changes).value,
      share: reviews.length / selection.scope.reviews.length,
      sentences: amountOf(page, sentences, changes, "sentences").value,
      ...(side === "negative" && {
        stars_lost: cost?.value,
        stars_lost_low: cost?.low,
        stars_lost_high: cost?.high,
        rose_since: rise?.first.since,
        rose_until: rise?.last.until,
        share_before: rise?.before,
        share_during: rise?.during,
      }),
      quote: best === null ? null : run.sentences.text[run.opinions.sentence[best]],
    };
  });
}
