// Draws the whole page from the address, at the start and whenever the address changes.

import { select } from "./counting/selection.js";
import { loadRun } from "./data/run.js";
import { addressOf, filtersOf, go, NO_FILTER, stateOf } from "./data/state.js";
import { correctionsOf, saveButton } from "./parts/corrections.js";
import { byId, h, redraw } from "./parts/dom.js";
import { link, section } from "./parts/figures.js";
import { counted } from "./parts/format.js";
import { chips } from "./views/chips.js";
import { comparison } from "./views/compare.js";
import { mountFilters } from "./views/filters.js";
import { coverage } from "./views/headline.js";
import { caveats, notes } from "./views/notes.js";
import { overview } from "./views/overview.js";
import { CLOSED, review } from "./views/review.js";
import { sentences } from "./views/sentences.js";

/**
 * All that a view is drawn from.
 * @typedef {object} Page
 * @property {import("./data/run.js").Run} run
 * @property {import("./data/state.js").State} state
 * @property {import("./counting/selection.js").Selection} selection
 * @property {import("./parts/corrections.js").Corrections} corrections
 */

/** @type {Record<string, {label: string, draw: (page: Page) => import("./parts/dom.js").Child}>} */
const VIEWS = {
  overview: { label: "Overview", draw: overview },
  compare: { label: "Compare", draw: comparison },
  sentences: { label: "Sentences", draw: sentences },
};
const LONGEST_TITLE = 45;
const dialog = /** @type {HTMLDialogElement} */ (byId("review"));

async function start() {
  const blocks = [...document.querySelectorAll("script.block")].map((it) => it.textContent);
  const run = await loadRun(JSON.parse(byId("header").textContent), blocks);
  const showFilters = mountFilters(run);
  const corrections = correctionsOf(run, update);
  function update() {
    const state = stateOf(location.hash);
    showFilters(state);
    draw({ run, state, corrections, selection: select(run, state) });
  }
  followHistory(update);
  update();
}

/** @param {Page} page */
function draw(page) {
  const { state, selection } = page;
  const subject = subjectOf(page);
  document.title = `${subject}: ${VIEWS[state.view].label.toLowerCase()}`;
  redraw(byId("subject"), h("bdi", subject));
  redraw(byId("coverage"), coverage(page));
  redraw(byId("saving"), saveButton(page));
  redraw(byId("tabs"), tabs(page));
  redraw(byId("chips"), chips(page));
  redraw(byId("caveats"), caveats(page));
  const empty =
    !selection.scope.reviews.length || (state.view !== "compare" && !selection.reviews.length);
  redraw(byId("view"), empty ? nothing(page) : VIEWS[state.view].draw(page));
  redraw(byId("notes"), notes(page));
  if (!state.review) return dialog.close();
  redraw(dialog, h("div.sheet", review(page)));
  if (!dialog.open) dialog.showModal();
}

/** @param {Page} page */
function subjectOf({ run, state }) {
  const chosen = state.where.get("product");
  const products = (chosen ?? run.reviews.product.values).filter(Boolean);
  if (run.subject) return [run.subject, ...(chosen ?? [])].join(", ");
  const names = new Intl.ListFormat("en").format(products.slice(0, LONGEST_TITLE));
  if (products.length > 1 && names.length > LONGEST_TITLE) {
    return `Reviews of ${counted(products.length, "product")}`;
  }
  return names || "What reviewers say";
}

/** @param {Page} page */
function tabs({ state }) {
  return Object.entries(VIEWS).map(([view, { label }]) =>
    h(
      "a",
      { href: addressOf(state, { view }), "aria-current": view === state.view && "page" },
      label,
    ),
  );
}

/** @param {Page} page */
function nothing(page) {
  const hint =
    page.state.words && "Only whole words are found. A * lets one run on, as in clean*. ";
  return section(
    "nothing",
    { title: "Nothing matches these filters" },
    h("p", hint, link(page, NO_FILTER, "Show all the reviews")),
  );
}

/**
 * A new view starts at its top. Going back returns to the place and the link that were left.
 * @param {() => void} update
 */
function followHistory(update) {
  /** @type {Map<string, number>} */
  const scrolled = new Map();
  history.scrollRestoration = "manual";
  history.replaceState("seen", "");
  addEventListener("hashchange", ({ oldURL, newURL }) => {
    const [left, entered] = [new URL(oldURL).hash, new URL(newURL).hash];
    const returning = history.state === "seen";
    const [focused, fromView] = [
      document.activeElement,
      document.activeElement?.closest("#view, #review"),
    ];
    scrolled.set(left, scrollY);
    history.replaceState("seen", "");
    update();
    if (dialog.open) return;
    const [before, after] = [stateOf(left), stateOf(entered)];
    const moved = placeOf(before) !== placeOf(after);
    if (returning && moved) {
      scrollTo(0, scrolled.get(entered) ?? 0);
      const origin = [...byId("view").querySelectorAll("a")].find(({ hash }) => hash === left);
      if (origin) return origin.focus({ preventScroll: true });
    } else if (moved && fromView) scrollTo(0, 0);
    const lost = document.activeElement === document.body && focused !== document.body;
    if (lost || (moved && fromView))
      byId("view").querySelector("h2")?.focus({ preventScroll: true });
  });
}

/** @param {import("./data/state.js").State} state */
function placeOf(state) {
  return state.view + filtersOf(state);
}

dialog.oncancel = (event) => {
  event.preventDefault();
  go(CLOSED);
};
dialog.onclick = ({ target }) => target === dialog && go(CLOSED);
byId("print").onclick = () => print();
start()
  .catch((error) => {
    redraw(
      byId("view"),
      h(
        "p.note",
        `This report cannot be shown. It may be damaged, or need a newer browser. (${error})`,
      ),
    );
    throw error;
  })
  .finally(() => byId("view").removeAttribute("aria-busy"));
