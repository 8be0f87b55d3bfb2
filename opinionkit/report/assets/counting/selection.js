// What the filters leave: a scope of reviews, and the sentences and opinions in it that match.

import { filtersOf, narrowsSentences, reviewFiltersOf } from "../data/state.js";
import { costsOf, effectsOf } from "./costs.js";
import { timelineOf } from "./timeline.js";
import { findersOf } from "./words.js";

/** @import { Column, Run } from "../data/run.js" */
/** @import { State } from "../data/state.js" */
/** @typedef {"negative" | "positive" | "request"} Side */
/** @typedef {ReturnType<typeof selectionOf>} Selection */

export const POLARITIES = ["negative", "other", "positive"];
const REMEMBERED = 4;

/** @type {(run: Run, state: State) => Selection} */
export const select = remembering(selectionOf, filtersOf);

const scopeFor = remembering(scopeOf, (state) => [reviewFiltersOf(state), !state.words].join());
const sentencesWithWords = remembering(search, (state) => state.words);

/**
 * Rows in order, to their owners without repeats.
 * @param {Int32Array} owners @param {number[]} rows
 */
export function distinct(owners, rows) {
  /** @type {number[]} */
  const found = [];
  for (const row of rows) if (owners[row] !== found[found.length - 1]) found.push(owners[row]);
  return found;
}

/** A half goes towards three stars, as it does for a review's polarity. @param {number} stars */
export function wholeStars(stars) {
  return stars > 3 ? Math.ceil(stars - 0.5) : Math.floor(stars + 0.5);
}

/** @param {Run} run @param {State} state */
function selectionOf(run, state) {
  const scope = scopeFor(run, state);
  const { firstSentence } = run.reviews;
  const { firstOpinion } = run.sentences;
  const { opinions } = run;
  const [sentenceFits, opinionFits] = [sentenceTest(run, state), opinionTest(run, state)];
  const byTheme = () => run.themes.map(() => /** @type {number[]} */ ([]));
  /** The opinions of each side and theme, whichever polarity is asked for. */
  const sides = { negative: byTheme(), positive: byTheme(), request: byTheme() };
  const needsOpinion = Boolean(state.theme || state.named);
  const sentences = [];
  for (const review of scope.reviews) {
    for (let sentence = firstSentence[review]; sentence < firstSentence[review + 1]; sentence++) {
      if (!sentenceFits(sentence)) continue;
      let matches = !needsOpinion && hasPolarity(run, sentence, state.polarity);
      for (let opinion = firstOpinion[sentence]; opinion < firstOpinion[sentence + 1]; opinion++) {
        if (!opinionFits(opinion)) continue;
        matches ||= needsOpinion && takesSide(run, opinion, state.polarity);
        const theme = opinions.theme[opinion];
        const sign = opinions.sign[opinion];
        if (theme < 0) continue;
        if (sign) (sign < 0 ? sides.negative : sides.positive)[theme].push(opinion);
        if (isWanted(run, opinion)) sides.request[theme].push(opinion);
      }
      if (matches) sentences.push(sentence);
    }
  }
  return {
    scope,
    sides,
    sentences,
    reviews: narrowsSentences(state) ? distinct(run.sentences.review, sentences) : scope.reviews,
    costs: once(() =>
      costsOf(run, scope.effects(), sides, Boolean(state.words || state.named || state.alert)),
    ),
    /** Whether an opinion is one that the filters ask for. @param {number} opinion */
    asksFor: (opinion) => opinionFits(opinion) && takesSide(run, opinion, state.polarity),
  };
}

/**
 * Words can only be looked for in the reviews that have their text.
 * @param {Run} run @param {State} state
 */
function scopeOf(run, state) {
  const { repeats, size, id } = run.reviews;
  const tests = reviewTests(run, state);
  /** @type {number[]} */
  const reviews = [];
  let [members, counted] = [0, false];
  for (let review = 0; review < (state.words ? id.length : size); review++) {
    if (!repeats[review]) counted = false;
    if (!tests.every((test) => test(review))) continue;
    if (!counted) reviews.push(review);
    counted = true;
    members++;
  }
  return {
    reviews,
    repeats: members - reviews.length,
    timeline: once(() => timelineOf(run, reviews)),
    effects: once(() => effectsOf(run, reviews, members === size)),
    /** How many themes a search for rises goes through. */
    criticisedThemes: once(() => criticisedThemes(run, reviews)),
  };
}

/** @param {Run} run @param {State} state @returns {((review: number) => boolean)[]} */
function reviewTests(run, { where, since, until, stars }) {
  const tests = [...where].map(([name, values]) => {
    const column = run.columns.get(name);
    return column ? columnTest(column, (value) => values.includes(value)) : () => false;
  });
  if (since || until) {
    const inside = (/** @type {string} */ day) => day >= since && (!until || day <= until);
    tests.push(columnTest(run.reviews.date, (day) => day !== "" && inside(day)));
  }
  if (stars) {
    const [low, high = low] = stars.split("-").map(Number);
    tests.push((review) => {
      const given = wholeStars(run.reviews.stars[review]);
      return given >= low && given <= high;
    });
  }
  return tests;
}

/** @param {Column} column @param {(value: string) => boolean} accepts */
function columnTest({ values, codes }, accepts) {
  const accepted = values.map(accepts);
  return (/** @type {number} */ row) => accepted[codes[row]];
}

/** @param {Run} run @param {State} state @returns {(sentence: number) => boolean} */
function sentenceTest(run, state) {
  const found = state.words && sentencesWithWords(run, state);
  const alert = run.alerts.find(({ name }) => name === state.alert);
  const alarming = state.alert && new Set(alert?.sentences);
  return (sentence) => (!found || found[sentence]) && (!alarming || alarming.has(sentence));
}

/** @param {Run} run @param {State} state */
function search(run, { words }) {
  const finders = findersOf(words);
  return run.sentences.text.map((text) => finders.every((find) => find(text).length > 0));
}

/** @param {Run} run @param {State} state @returns {(opinion: number) => boolean} */
function opinionTest({ themes, opinions }, { theme, named }) {
  const fitting = themes.map(({ name }) => name === theme);
  const code = opinions.named.values.indexOf(named);
  return (opinion) =>
    (!theme || (opinions.theme[opinion] >= 0 && fitting[opinions.theme[opinion]])) &&
    (!named || opinions.named.codes[opinion] === code);
}

/** @param {Run} run @param {number} sentence @param {string} polarity */
function hasPolarity({ sentences }, sentence, polarity) {
  if (polarity === "request") return sentences.request[sentence] === 1;
  return !polarity || POLARITIES[sentences.sign[sentence] + 1] === polarity;
}

/** @param {Run} run @param {number} opinion @param {string} polarity */
function takesSide(run, opinion, polarity) {
  if (polarity === "request") return isWanted(run, opinion);
  if (polarity === "other") return hasPolarity(run, run.opinions.sentence[opinion], polarity);
  return !polarity || POLARITIES[run.opinions.sign[opinion] + 1] === polarity;
}

/**
 * In a request that also complains, praise is of something else.
 * @param {Run} run @param {number} opinion
 */
function isWanted({ sentences, opinions }, opinion) {
  const sentence = opinions.sentence[opinion];
  if (!sentences.request[sentence]) return false;
  const { firstOpinion } = sentences;
  const signs = opinions.sign.subarray(firstOpinion[sentence], firstOpinion[sentence + 1]);
  return opinions.sign[opinion] < 0 || !signs.includes(-1);
}

/** @param {Run} run @param {number[]} scope */
function criticisedThemes({ themes, reviews, sentences, opinions }, scope) {
  const counts = new Int32Array(themes.length);
  const first = (/** @type {number} */ review) =>
    sentences.firstOpinion[reviews.firstSentence[review]];
  for (const review of scope) {
    for (let opinion = first(review); opinion < first(review + 1); opinion++) {
      if (opinions.sign[opinion] < 0 && opinions.theme[opinion] >= 0) {
        counts[opinions.theme[opinion]]++;
      }
    }
  }
  return Math.max(themes.filter(({ whole }, at) => !whole && counts[at] > 1).length, 1);
}

/** @template T @param {() => T} compute @returns {() => T} */
function once(compute) {
  /** @type {[T] | undefined} */
  let kept;
  return () => {
    kept ??= [compute()];
    return kept[0];
  };
}

/**
 * Keeps the last few results, so that opening a review or going back counts nothing again.
 * @template T @param {(run: Run, state: State) => T} compute
 * @param {(state: State) => string} keyOf
 */
function remembering(compute, keyOf) {
  /** @type {Map<string, T>} */
  const kept = new Map();
  return (/** @type {Run} */ run, /** @type {State} */ state) => {
    const key = keyOf(state);
    const result = kept.get(key) ?? compute(run, state);
    kept.delete(key);
    kept.set(key, result);
    if (kept.size > REMEMBERED) kept.delete([...kept.keys()][0]);
    return result;
  };
}
