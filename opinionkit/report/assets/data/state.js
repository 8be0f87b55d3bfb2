// The one state that every part is drawn from. It lives in the address, after the "#".

/** Which reviews count, as the commands' filters say it. */
const REVIEW_FILTERS = /** @type {const} */ (["since", "until", "stars"]);
/** Which of their sentences count. */
const SENTENCE_FILTERS = /** @type {const} */ (["words", "theme", "named", "polarity", "alert"]);
const COMPARISON = /** @type {const} */ (["by", "side", "limit", "first", "second"]);
/** These hold only until the filters or the view change. */
const PASSING = /** @type {const} */ (["expanded", "rows", "review", "sentence"]);
const KEYS = /** @type {const} */ ([
  "view",
  ...REVIEW_FILTERS,
  ...SENTENCE_FILTERS,
  "order",
  ...COMPARISON,
  ...PASSING,
]);
const WHERE = "where.";
const VIEWS = ["overview", "compare", "sentences"];
const DAY = /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/;

/**
 * "" stands for what is not set. `where` has the values that a column may take.
 * @typedef {Record<(typeof KEYS)[number], string> & {where: Map<string, string[]>}} State
 * @typedef {Partial<State>} Changes
 */

/** @param {readonly string[]} keys */
const blank = (keys) => Object.fromEntries(keys.map((key) => [key, ""]));

/** @type {Changes} */
export const ANY_SENTENCE = blank(SENTENCE_FILTERS);
/** @type {Changes} */
export const NO_FILTER = { ...ANY_SENTENCE, ...blank(REVIEW_FILTERS), where: new Map() };

/** @param {string} address @returns {State} */
export function stateOf(address) {
  const given = new URLSearchParams(address.replace(/^#/, ""));
  const columns = [...given.keys()].filter((key) => key.startsWith(WHERE));
  const state = /** @type {State} */ ({
    ...Object.fromEntries(KEYS.map((key) => [key, given.get(key) ?? ""])),
    where: new Map(columns.map((key) => [key.slice(WHERE.length), given.getAll(key)])),
  });
  if (!VIEWS.includes(state.view)) state.view = VIEWS[0];
  if (!DAY.test(state.since)) state.since = "";
  if (!DAY.test(state.until)) state.until = "";
  if (!/^[1-5](-[1-5])?$/.test(state.stars)) state.stars = "";
  if (!/^(negative|other|positive|request)$/.test(state.polarity)) state.polarity = "";
  return state;
}

/** The address of a state, or of what some changes make of it. @param {State} state */
export function addressOf(state, /** @type {Changes} */ changes = {}) {
  const changed = { ...state, ...changes };
  const stays = changed.view === state.view && filtersOf(changed) === filtersOf(state);
  return `#${written(stays ? changed : { ...changed, ...blank(PASSING), ...changes }, KEYS)}`;
}

/** Equal for states that count the same reviews. @param {State} state */
export function reviewFiltersOf(state) {
  return written(state, REVIEW_FILTERS);
}

/** Equal for states that count the same sentences. @param {State} state */
export function filtersOf(state) {
  return written(state, [...REVIEW_FILTERS, ...SENTENCE_FILTERS]);
}

/** @param {State} state */
export function narrowsSentences(state) {
  return SENTENCE_FILTERS.some((key) => state[key]);
}

/**
 * The change that limits a column to some values, or with none frees it.
 * @param {State} state @param {string} column @param {string[]} values @returns {Changes}
 */
export function where(state, column, values) {
  const columns = new Map(state.where).set(column, values);
  if (!values.length) columns.delete(column);
  return { where: columns };
}

/** @param {Changes} changes */
export function go(changes, { replace = false } = {}) {
  const address = addressOf(stateOf(location.hash), changes);
  if (replace) location.replace(address);
  else location.hash = address;
}

/** @param {State} state @param {readonly (typeof KEYS)[number][]} keys */
function written(state, keys) {
  const pairs = keys.filter((key) => state[key]).map((key) => [key, state[key]]);
  for (const [column, values] of state.where) {
    pairs.push(...values.map((value) => [WHERE + column, value]));
  }
  return new URLSearchParams(pairs).toString();
}
