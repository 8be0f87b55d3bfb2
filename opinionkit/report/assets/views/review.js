// One review in full, with the reasons for one sentence's rating.

import { POLARITIES } from "../counting/selection.js";
import { opinionsOf, ratingOf, sentencesOf, valueAt } from "../data/run.js";
import { ANY_SENTENCE, addressOf } from "../data/state.js";
import { saveButton } from "../parts/corrections.js";
import { h, separated } from "../parts/dom.js";
import { bar, link, symbol } from "../parts/figures.js";
import { capital, columnName, signed, valueName } from "../parts/format.js";
import { marked, opening, reviewKeys, scriptOf, source, wordsOf } from "../parts/text.js";

/** @import { Page } from "../main.js" */

export const CLOSED = { review: "", sentence: "" };
const KINDS = ["A complaint about ", "A mention of ", "Praise for "];

/** @param {Page} page */
export function review(page) {
  const { run, state } = page;
  const row = reviewKeys(run).indexOf(state.review);
  const close = h("a.close", { href: addressOf(state, CLOSED) }, symbol("✕", "Close"));
  if (row < 0) {
    return [
      h("div.head", h("h2", "Review"), close),
      h("p", "This page does not hold the review ", h("bdi", state.review), "."),
    ];
  }
  const sentences = sentencesOf(run, row);
  const chosen = sentences[Number(state.sentence)] ?? sentences[0];
  const title = run.reviews.title[row];
  const columns = [...run.columns]
    .map(([name, column]) => [name, valueAt(column, row)])
    .filter(([name, value]) => value && name !== "product")
    .map(([name, value]) => h("bdi", `${columnName(name)}: ${valueName(name, value)}`));
  return [
    h("div.head", title ? h("h2", scriptOf(run, row), title) : h("h2", "Review"), close),
    h("p.source", source(run, row)),
    h(
      "div.reading",
      h(
        "div",
        h(
          "p.review",
          scriptOf(run, row),
          sentences.map((it) => inReview(page, it, it === chosen)),
          run.reviews.after[row],
        ),
        h(
          "p.hint",
          h("span.said.negative", "Complaint"),
          ", ",
          h("span.said.positive", "praise"),
          ", and ",
          h("span.target", "what it is about"),
          ".",
          h("span.screen", " Choose any sentence to see why."),
        ),
      ),
      h(
        "div.why",
        { "aria-live": "polite" },
        chosen !== undefined && [explanation(page, chosen), correcting(page, chosen)],
      ),
    ),
    h("p.source.columns", separated([h("bdi", `Id: ${run.reviews.id[row]}`), ...columns])),
  ];
}

/**
 * Moving among a review's sentences leaves no trail in the history.
 * @param {Page} page @param {number} sentence @param {boolean} chosen
 */
function inReview(page, sentence, chosen) {
  const { run, state } = page;
  const href = addressOf(state, opening(run, sentence));
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    location.replace(href);
  };
  const title = capital(POLARITIES[run.sentences.sign[sentence] + 1]);
  const words = marked(page, sentence, opinionsOf(run, sentence));
  const attributes = { href, onclick, title, "aria-current": chosen && "true", autofocus: chosen };
  return [run.sentences.before[sentence], h("a.sentence", attributes, words)];
}

/** @param {Page} page @param {number} sentence */
function explanation(page, sentence) {
  const { run } = page;
  const { sign, sureness, reason, request, parts } = run.sentences;
  const polarity = POLARITIES[sign[sentence] + 1];
  const pulls = run.parts
    .map((name, at) => ({ name, value: parts[at][sentence] / 10 }))
    .filter(({ value }) => value);
  const [chief] = pulls.toSorted((a, b) => sign[sentence] * (b.value - a.value));
  return [
    h(
      "h3",
      "This sentence ",
      sign[sentence] ? ["is ", h(`span.toned.${polarity}`, polarity)] : "takes no side",
    ),
    h(
      "p",
      run.reasons[reason[sentence]] || (chief && `That comes mostly from ${chief.name}.`),
      ` The model is about ${5 * sureness[sentence]}% sure.`,
      request[sentence] > 0 && " It asks for something.",
    ),
    h(
      "ul.opinions",
      opinionsOf(run, sentence).map((opinion) => opinionItem(page, opinion)),
    ),
    h(
      "h4",
      `Rated ${signed(ratingOf(run, sentence))}`,
      h("span.quiet", ", on a scale from −2 to +2"),
    ),
    h(
      "ul.pulls",
      pulls.map(({ name, value }) =>
        h(
          "li",
          h("b", signed(value)),
          h("span", ` from ${name}`),
          bar(Math.abs(value) / 2, value < 0 ? "negative" : "positive"),
        ),
      ),
    ),
  ];
}

/** @param {Page} page @param {number} opinion */
function opinionItem(page, opinion) {
  const { run } = page;
  const { term, phrase } = wordsOf(run, opinion);
  const place = run.opinions.sign[opinion] + 1;
  const { name: theme, whole } = run.themes[run.opinions.theme[opinion]] ?? {};
  const changes = {
    ...ANY_SENTENCE,
    view: "sentences",
    theme,
    polarity: place === 1 ? "" : POLARITIES[place],
  };
  const words = [term, phrase].map(
    (it) => it && ["“", h("bdi", scriptOf(run, run.opinions.review[opinion]), it), "”"],
  );
  return h(
    "li",
    KINDS[place],
    theme ? link(page, changes, h("bdi", whole ? "the whole" : theme)) : "something else",
    (term || phrase) && [": ", separated(words, ", ")],
    run.opinions.turned[opinion] > 0 &&
      h("span.quiet", ". It takes this side from the rest of the evidence."),
  );
}

/** @param {Page} page @param {number} sentence */
function correcting(page, sentence) {
  const { corrections } = page;
  const label = corrections.labels().get(sentence);
  const buttons = POLARITIES.map((polarity) => {
    const onclick = () => corrections.toggle(sentence, polarity);
    return h(
      "button",
      { type: "button", onclick, "aria-pressed": `${polarity === label}` },
      capital(polarity),
    );
  });
  return h(
    "fieldset.screen",
    h("legend", "Wrong? Mark it as"),
    h("div.switch", buttons),
    label &&
      h(
        "p.hint",
        "The counts here stay as they are. Save your corrections, and give the file to ",
        h("code", "opinionkit run --labels"),
        ".",
      ),
    saveButton(page),
  );
}
