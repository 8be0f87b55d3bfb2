// The controls that set filters.

import { periodOf, shifted } from "../counting/timeline.js";
import { filtersOf, go, stateOf, where } from "../data/state.js";
import { byId, chosenIn, h, options, redraw } from "../parts/dom.js";
import { capital, columnName, spanName, valueName } from "../parts/format.js";

/** @import { Run } from "../data/run.js" */
/** @import { Changes, State } from "../data/state.js" */
/** @typedef {{element: HTMLElement, show: (state: State) => void}} Control */
/** @typedef {[value: string, label: string][]} Choices */

const TYPING_PAUSE = 350;
/** More values than these are typed and not chosen. */
const LONGEST_MENU = 300;
const RECENT_DAYS = [7, 30, 90, 365];
const STARS = ["1-2", "3", "4-5", "1", "2", "4", "5"];
const POLARITY_NAMES = new Map(
  Object.entries({
    negative: "Negative",
    positive: "Positive",
    other: "Other",
    request: "Requests",
  }),
);
const NATURAL = new Intl.Collator(undefined, { numeric: true });

/**
 * Builds the controls once, since they may be long. What it returns sets them to a state.
 * @param {Run} run
 */
export function mountFilters(run) {
  const days = run.reviews.date.values.slice(1);
  const [column, ...columns] = telling(run).map((name) => columnControl(run, name));
  const common = [
    column,
    days.length > 1 && periodControl(days),
    run.reviews.stars.some(Number.isFinite) &&
      keyControl(
        "Stars",
        "stars",
        STARS.map((stars) => [stars, starsName(stars)]),
      ),
    keyControl("Theme", "theme", themeChoices(run)),
    keyControl("Polarity", "polarity", [...POLARITY_NAMES]),
  ].filter((control) => !!control);
  const dates = days.length > 1 ? [dayControl("From", "since"), dayControl("Until", "until")] : [];
  const [search, further] = [searchControl(), [...dates, ...columns]];
  const form = byId("filters");
  const toggle = h(
    `button.toggle.${further.length ? "" : "narrow"}`,
    { type: "button", "aria-expanded": "false" },
    h("span.wide", "More filters"),
    h("span.narrow", "Filters"),
  );
  toggle.onclick = () => toggle.setAttribute("aria-expanded", `${form.classList.toggle("open")}`);
  const elements = (/** @type {Control[]} */ controls) => controls.map(({ element }) => element);
  form.append(
    search.element,
    h("div.common", elements(common)),
    toggle,
    h("div.further", elements(further)),
  );
  form.onsubmit = (event) => event.preventDefault();
  return (/** @type {State} */ state) => {
    for (const control of [search, ...common, ...further]) control.show(state);
  };
}

/** The columns that have more than one value, with the product first. @param {Run} run */
export function telling(run) {
  return [...run.columns]
    .filter(
      ([, { values, codes }]) => values.length > 2 || (values.length > 1 && codes.includes(0)),
    )
    .map(([name]) => name);
}

/** @returns {Control} */
function searchControl() {
  const input = /** @type {HTMLInputElement} */ (
    h("input", { type: "search", dir: "auto", placeholder: "Whole words, or clean*" })
  );
  /** @type {number | undefined} */
  let timer;
  /** The filters that the typing so far has led to. Its next pause replaces them in the history. */
  let typed = "";
  const apply = () => {
    timer = void clearTimeout(timer);
    const [state, words] = [stateOf(location.hash), input.value.trim()];
    if (words === state.words) return;
    go({ words }, { replace: Boolean(words) && typed === state.view + filtersOf(state) });
    typed = words && state.view + filtersOf({ ...state, words });
  };
  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(apply, TYPING_PAUSE);
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    apply();
    typed = "";
  };
  const show = (/** @type {State} */ { words }) => {
    if (!timer && input.value.trim() !== words) input.value = words;
  };
  return { element: h("label.search", h("span", "Search"), input), show };
}

/**
 * It also shows a value that is not among its choices, as a link can give.
 * @param {string} label @param {Choices} choices
 * @param {(state: State) => [value: string, label: string]} read
 * @param {(value: string) => Changes} changes
 * @returns {Control}
 */
function menu(label, choices, read, changes) {
  const select = h("select", { onchange: (event) => go(changes(chosenIn(event))) });
  let shown = "?";
  const show = (/** @type {State} */ state) => {
    const [value, name] = read(state);
    /** @type {Choices} */
    const all = [["", "All"], ...choices];
    if (!all.some(([each]) => each === value)) all.push([value, name]);
    if (shown !== value) redraw(select, options(all, value));
    shown = value;
    select.classList.toggle("set", value !== "");
  };
  return { element: h("label", h("span", label), select), show };
}

/** @param {string} label @param {"stars" | "theme" | "polarity"} key @param {Choices} choices */
function keyControl(label, key, choices) {
  return menu(
    label,
    choices,
    (state) => [state[key], state[key]],
    (value) => ({ [key]: value }),
  );
}

/** @param {Run} run @param {string} name @returns {Control} */
function columnControl(run, name) {
  const { values, codes } = /** @type {import("../data/run.js").Column} */ (run.columns.get(name));
  const given = values.slice(1).sort(NATURAL.compare);
  const choose = (/** @type {string[]} */ chosen) => where(stateOf(location.hash), name, chosen);
  if (given.length > LONGEST_MENU) return typedControl(name, given, choose);
  /** @param {string[]} chosen @returns {[string, string]} */
  const choice = (chosen) => [
    chosen.length ? JSON.stringify(chosen) : "",
    chosen.map((value) => valueName(name, value)).join(", "),
  ];
  return menu(
    columnName(name),
    [...given, ...(codes.includes(0) ? [""] : [])].map((value) => choice([value])),
    (state) => choice(state.where.get(name) ?? []),
    (value) => choose(JSON.parse(value || "[]")),
  );
}

/**
 * @param {string} name @param {string[]} values @param {(values: string[]) => Changes} choose
 * @returns {Control}
 */
function typedControl(name, values, choose) {
  const list = h("datalist", { id: `values-${encodeURIComponent(name)}` });
  const input = /** @type {HTMLInputElement} */ (
    h("input", { list: list.id, placeholder: "All", dir: "auto" })
  );
  const holding = (/** @type {string} */ typed) =>
    values.filter((value) => value.toLowerCase().includes(typed.trim().toLowerCase()));
  input.oninput = input.onfocus = () => {
    redraw(
      list,
      holding(input.value)
        .slice(0, LONGEST_MENU)
        .map((value) => h("option", { value })),
    );
  };
  input.onchange = () => {
    const typed = input.value.trim();
    const found = holding(typed);
    const same = found.filter((value) => value.length === typed.length);
    const meant = same.length || found.length !== 1 ? same : found;
    go(choose(typed ? (meant.length ? meant : [typed]) : []));
  };
  const show = (/** @type {State} */ state) => {
    input.value = state.where.get(name)?.join(", ") ?? "";
  };
  return { element: h("div", h("label", h("span", columnName(name)), input), list), show };
}

/**
 * "Latest" counts back from the last review, since a report is read long after.
 * @param {string[]} days
 */
function periodControl(days) {
  /** @type {Choices} */
  const recent = RECENT_DAYS.map((count) => [
    `${shifted(days[days.length - 1], 1 - count)}/`,
    `Latest ${count} days`,
  ]);
  const years = [...new Set(days.map((day) => day.slice(0, 4)))].reverse();
  /** @type {Choices} */
  const yearly = years.map((year) => {
    const { since, until } = periodOf(`${year}-01-01`, "year");
    return [`${since}/${until}`, year];
  });
  return menu(
    "Period",
    [...recent.filter(([since]) => since > `${days[0]}/`), ...yearly],
    ({ since, until }) =>
      since || until ? [`${since}/${until}`, spanName(since, until)] : ["", ""],
    (value) => ({ since: value.split("/")[0], until: value.split("/")[1] ?? "" }),
  );
}

/** @param {string} label @param {"since" | "until"} key @returns {Control} */
function dayControl(label, key) {
  const input = /** @type {HTMLInputElement} */ (
    h("input", { type: "date", min: "1000-01-01", max: "9999-12-31" })
  );
  // A year that is still being typed is out of range.
  input.onchange = () => input.validity.valid && go({ [key]: input.value });
  const show = (/** @type {State} */ state) => {
    if (input.value !== state[key]) input.value = state[key];
  };
  return { element: h("label", h("span", label), input), show };
}

/** @param {Run} run @returns {Choices} */
function themeChoices({ themes, opinions }) {
  const counts = new Int32Array(themes.length);
  for (const theme of opinions.theme) if (theme >= 0) counts[theme]++;
  return [...themes.keys()]
    .filter((theme) => counts[theme])
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, LONGEST_MENU)
    .map((theme) => themes[theme].name)
    .sort(NATURAL.compare)
    .map((name) => [name, capital(name)]);
}

/** @param {string} stars */
function starsName(stars) {
  return stars === "1" ? "1 star" : `${stars.replace("-", " or ")} stars`;
}
