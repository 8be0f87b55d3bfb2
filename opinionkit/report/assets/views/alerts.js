// What is new or rising. Python finds the alerts among all the reviews; the filters narrow them.

import { opinionsOf } from "../data/run.js";
import { filtersOf } from "../data/state.js";
import { h, separated } from "../parts/dom.js";
import { csvButton } from "../parts/download.js";
import { link, section, symbol } from "../parts/figures.js";
import { capital, counted, dayName, percent } from "../parts/format.js";
import { quotation, source } from "../parts/text.js";

/** @import { Page } from "../main.js" */

const QUOTES = 2;

/** @param {Page} page */
export function alertBanner(page) {
  const links = matching(page).map(({ name, changes }) => link(page, changes, h("bdi", name)));
  const label = h("b", symbol("▲ ", ""), "New or rising in the latest reviews: ");
  return links.length > 0 && h("p.banner", label, separated(links, ", "));
}

/** @param {Page} page */
export function alertList(page) {
  const { run, state } = page;
  if (!run.latest) return null;
  const alerts = matching(page);
  const items = alerts.map((alert) => {
    const when = alert.since ? `since ${dayName(alert.since)}` : "of those added last";
    const found = link(page, alert.changes, counted(alert.matching, "review"));
    return h(
      "li",
      h(
        "div.line",
        h("span.name", link(page, alert.changes, h("bdi", capital(alert.name)))),
        h("span.badge", alert.kind),
      ),
      h(
        "p",
        filtersOf(state)
          ? [found, ` here. Among all, ${alert.reviews}`]
          : alert.matching === alert.reviews
            ? found
            : link(page, alert.changes, counted(alert.reviews, "review")),
        ` ${when}: ${percent(alert.share)}, against ${percent(alert.earlierShare)} before.`,
      ),
      alert.sentences.slice(0, QUOTES).map((sentence) =>
        h(
          "blockquote",
          quotation(
            page,
            sentence,
            opinionsOf(run, sentence).filter((it) => run.opinions.sign[it] < 0),
          ),
          h("p.source", source(run, run.sentences.review[sentence])),
        ),
      ),
    );
  });
  const table = () =>
    alerts.map(({ name, kind, since, reviews, share, earlierShare, matching }) => {
      return {
        name,
        kind,
        since,
        reviews,
        share,
        earlier_share: earlierShare,
        matching_reviews: matching,
      };
    });
  const none = run.alerts.length
    ? "None of the run's alerts concerns these reviews."
    : `No complaint is new or rising in the latest ${counted(run.latest, "review")}.`;
  return section(
    "list.alerts",
    { title: "Alerts", tools: items.length > 0 && csvButton("alerts", table) },
    items.length ? h("ol", items) : h("p.quiet", none),
  );
}

/** @param {Page} page */
function matching({ run, selection }) {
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
