// What is new or rising. Python finds the alerts among all the reviews; the filters narrow them.

import { opinionsOf } from "../data/run.js";
import { filtersOf, NO_FILTER } from "../data/state.js";
import { h, separated } from "../parts/dom.js";
import { csvButton } from "../parts/download.js";
import { folded, link, section, symbol } from "../parts/figures.js";
import { capital, counted, dayName, grouped, percent } from "../parts/format.js";
import { sourced } from "../parts/text.js";

/** @import { Page } from "../main.js" */

const [FEW, QUOTES] = [4, 2];

/** @param {Page} page */
export function alertBanner(page) {
  const links = alertsIn(page)
    .slice(0, FEW)
    .map(({ name, changes }) => link(page, changes, h("bdi", name)));
  const label = h("b", symbol("▲ ", ""), "New or rising in the latest reviews: ");
  return links.length > 0 && h("p.banner", label, separated(links, ", "));
}

/** @param {Page} page */
export function alertList(page) {
  const { run } = page;
  if (!run.latest) return null;
  const alerts = alertsIn(page);
  const { shown, more } = folded(page, "alerts", alerts, FEW);
  const table = () =>
    alerts.map(({ name, kind, since, reviews, share, earlierShare, matching }) => ({
      name,
      kind,
      since,
      reviews,
      share,
      earlier_share: earlierShare,
      reviews_here: matching,
    }));
  const none = run.alerts.length
    ? "None of the run's alerts concerns these reviews."
    : `No complaint is new or rising in the latest ${counted(run.latest, "review")}.`;
  return section(
    "list.alerts",
    { title: "Alerts", tools: alerts.length > 0 && csvButton("alerts", table) },
    alerts.length
      ? h(
          "ol",
          shown.map((alert) => item(page, alert)),
        )
      : h("p.quiet", none),
    more,
  );
}

/** @param {Page} page @param {ReturnType<typeof alertsIn>[number]} alert */
function item(page, alert) {
  const { run, state } = page;
  const when = alert.since ? `since ${dayName(alert.since)}` : "among those added last";
  const name = link(page, alert.changes, h("bdi", capital(alert.name)));
  const { text } = run.sentences;
  const quotes = alert.sentences
    .filter((sentence) => sentence < text.length)
    .filter((sentence, at, all) => !at || text[sentence] !== text[all[0]])
    .slice(0, QUOTES)
    .map((sentence) => {
      const complaints = opinionsOf(run, sentence).filter((it) => run.opinions.sign[it] < 0);
      return sourced(page, sentence, complaints);
    });
  return h(
    "li",
    h("div.line", h("span.name", name), h("span.badge", alert.kind)),
    h(
      "p",
      link(page, { ...NO_FILTER, ...alert.changes }, counted(alert.reviews, "review")),
      ` ${when}: ${percent(alert.share)}, against ${percent(alert.earlierShare)} before.`,
      filtersOf(state) && [
        " With these filters: ",
        link(page, alert.changes, grouped(alert.matching)),
        ".",
      ],
    ),
    quotes,
  );
}

/** Those that the filters leave something of. @param {Page} page */
export function alertsIn({ run, selection }) {
  const alarming = new Set(run.alerts.flatMap(({ sentences }) => sentences));
  const selected = new Set(
    alarming.size ? selection.sentences.filter((it) => alarming.has(it)) : [],
  );
  return run.alerts.flatMap((alert) => {
    const sentences = alert.sentences.filter((sentence) => selected.has(sentence));
    const reviews = new Set(sentences.map((sentence) => run.sentences.review[sentence])).size;
    const changes = { view: "sentences", alert: alert.name };
    return reviews ? { ...alert, sentences, matching: reviews, changes } : [];
  });
}
