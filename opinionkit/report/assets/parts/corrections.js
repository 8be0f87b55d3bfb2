// A reader's own labels. They are work and not a view, so Back must not undo them: the browser
// keeps them, and not the address.

import { POLARITIES } from "../counting/selection.js";
import { h } from "./dom.js";
import { saveTable } from "./download.js";
import { counted } from "./format.js";

/** @import { Run } from "../data/run.js" */
/** @import { Page } from "../main.js" */
/** @typedef {ReturnType<typeof correctionsOf>} Corrections */

/** @param {Run} run @param {() => void} changed */
export function correctionsOf(run, changed) {
  const key = `opinionkit corrections ${run.digest}`;
  /** @type {Map<number, string>} */
  let labels = new Map();
  const load = () =>
    unlessForbidden(() => {
      labels = new Map(JSON.parse(localStorage.getItem(key) ?? "[]"));
    });
  load();
  addEventListener("storage", () => {
    load();
    changed();
  });
  return {
    /** For each sentence that has one. */
    labels: () => labels,
    /**
     * A label that is given again is taken back.
     * @param {number} sentence @param {string} polarity
     */
    toggle(sentence, polarity) {
      if (labels.get(sentence) === polarity) labels.delete(sentence);
      else labels.set(sentence, polarity);
      unlessForbidden(() => localStorage.setItem(key, JSON.stringify([...labels])));
      changed();
    },
  };
}

/** Saves the sheet that `run --labels` reads. @param {Page} page */
export function saveButton({ run: { reviews, sentences }, corrections }) {
  const sheet = () =>
    [...corrections.labels()].map(([sentence, polarity]) => ({
      document: reviews.id[sentences.review[sentence]],
      index: sentence - reviews.firstSentence[sentences.review[sentence]],
      text: sentences.text[sentence],
      polarity,
      predicted: POLARITIES[sentences.sign[sentence] + 1],
    }));
  const { size } = corrections.labels();
  const onclick = () => saveTable("labels", sheet());
  return (
    size > 0 &&
    h("button.primary", { type: "button", onclick }, `Save ${counted(size, "correction")}`)
  );
}

/**
 * A browser may deny a local file its storage. The labels then last until the page closes.
 * @param {() => void} use
 */
function unlessForbidden(use) {
  try {
    use();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}
