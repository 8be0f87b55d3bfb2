// Finding whole words in any script, whatever their case and accents.

const ACCENTS = "[\\u0300-\\u036f\\u0591-\\u05c7\\u064b-\\u065f]";
const ACCENT = new RegExp(ACCENTS, "g");
const LETTER = /[\p{L}\p{N}\p{M}]/u;
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}]/u;
/** Its particles are written onto the word before them. */
const HANGUL = /\p{sc=Hangul}/u;
const ACCENTED_RANGES = [
  [0xc0, 0x530],
  [0x622, 0x627],
  [0x1e00, 0x2000],
];
const DICTIONARY = new Intl.Segmenter(undefined, { granularity: "word" });

/** For a bare letter, all its other forms. @type {Map<string, string>} */
const FORMS = new Map([["'", "’"]]);
for (const [start, stop] of ACCENTED_RANGES) {
  for (let code = start; code < stop; code++) {
    const letter = String.fromCharCode(code);
    const base = bare(letter);
    if (base !== letter.toLowerCase()) FORMS.set(base, (FORMS.get(base) ?? "") + letter);
  }
}

/** @typedef {(text: string) => [number, number][]} Finder The offsets of each place. */

/**
 * A finder for each word or "quoted phrase". A `*` at either end lets the word run on.
 * @param {string} query @returns {Finder[]}
 */
export function findersOf(query) {
  const terms = query.replace(/[“”„«»「」]/g, '"').match(/"[^"]+"|[^\s",、，]+/g) ?? [];
  return terms
    .map((term) => term.replaceAll('"', "").trim())
    .filter((term) => /[^*]/.test(bare(term)))
    .map(finderOf);
}

/** @param {string} term @returns {Finder} */
function finderOf(term) {
  const letters = [...bare(term.replace(/^\*+|\*+$/g, "")).replace(/\s+/g, " ")];
  const pattern = new RegExp(letters.map(anyForm).join(""), "gi");
  const openStart = term.startsWith("*");
  const openEnd = term.endsWith("*") || HANGUL.test(letters[letters.length - 1]);
  return (text) => {
    /** @type {[number, number][]} */
    const found = [];
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start, end] = [match.index, pattern.lastIndex];
      if ((openStart || isEdge(text, start)) && (openEnd || isEdge(text, end))) {
        found.push([start, end]);
      }
    }
    return found;
  };
}

/** @param {string} text */
function bare(text) {
  return text.normalize("NFD").replace(ACCENT, "").normalize().toLowerCase().replaceAll("’", "'");
}

/** @param {string} letter */
function anyForm(letter) {
  if (letter === " ") return "\\s+";
  const forms = FORMS.get(letter);
  const any = forms ? `[${letter}${forms}]` : letter.replace(/[$()*+.?[\\\]^{|}]/, "\\$&");
  return `${any}${ACCENTS}*`;
}

/** Whether a word may start or end here. @param {string} text @param {number} at */
function isEdge(text, at) {
  const sides = [text.charAt(at - 1), text.charAt(at)];
  if (!sides.every((side) => LETTER.test(side))) return true;
  if (!sides.some((side) => UNSPACED.test(side))) return false;
  return DICTIONARY.segment(text).containing(at)?.index === at;
}
