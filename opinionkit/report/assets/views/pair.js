// Two groups side by side.

import { compare } from "../counting/groups.js";
import { quoteOf } from "../counting/themes.js";
import { h } from "../parts/dom.js";
import { csvButton } from "../parts/download.js";
import { amountWithUnit, bar, folded, section } from "../parts/figures.js";
import { capital, valueName } from "../parts/format.js";
import { quote } from "../parts/text.js";
import { cellLink, choice, leadingTo, meanStars, tableOf } from "./cells.js";

/** @import { Group, Row } from "../counting/groups.js" */
/** @import { Grouping } from "./compare.js" */

const [THEMES, LONGEST_MENU, QUOTES] = [8, 300, 2];

/** @param {Grouping} grouping @param {string | undefined} chosen */
export function sideBySide(grouping, chosen) {
  const { page, column, groups } = grouping;
  const named = (/** @type {string | undefined} */ name) => groups.find((it) => it.name === name);
  const first = named(page.state.first) ?? named(chosen) ?? groups[0];
  const others = groups.filter((group) => group !== first);
  const pair = [first, others.find(({ name }) => name === page.state.second) ?? others[0]];
  const ranked = compare(page, column, pair, pair).sort((a, b) => gapOf(b) - gapOf(a));
  const { shown, more } = folded(page, "differences", ranked, THEMES);
  const parties = pair.map((group, at) => {
    const listed = [...new Set([...(at ? others : groups).slice(0, LONGEST_MENU), group])];
    return h(
      "div.party",
      chooser(grouping, at, listed, group),
      heading(grouping, group),
      table(grouping, shown, at),
      worst(grouping, ranked, at),
    );
  });
  const tools = ranked.length > 0 && csvButton("side by side", () => tableOf(grouping, ranked));
  return section(
    "paired",
    { title: "Side by side", tools },
    h(
      "p.hint",
      "The largest differences come first. Here ▲ and ▼ compare the two with each other.",
    ),
    h("div.pair", parties),
    more,
  );
}

/** Any difference that passes the test is larger than any that does not. @param {Row} row */
function gapOf({ negative, positive }) {
  const gaps = [negative, positive].map(
    ([a, b]) => Math.abs(a.share - b.share) + Number(!!a.differs),
  );
  return Math.max(...gaps);
}

/** @param {Grouping} grouping @param {number} at @param {Group[]} listed @param {Group} group */
function chooser({ by }, at, listed, group) {
  const key = at ? "second" : "first";
  /** @type {[string, string][]} */
  const choices = listed.map(({ name }) => [name, valueName(by, name)]);
  return choice(capital(key), choices, group.name, (name) => ({ [key]: name }));
}

/** @param {Grouping} grouping @param {Group} group */
function heading(grouping, group) {
  const { page, by } = grouping;
  const size = amountWithUnit(page, group.reviews.length, leadingTo(grouping, group));
  const stars = meanStars(page, group);
  return h(
    "h3",
    h("bdi", valueName(by, group.name)),
    h("span.quiet", ` ${size}`, stars && `, ${stars} stars`),
  );
}

/** @param {Grouping} grouping @param {Row[]} rows @param {number} at */
function table(grouping, rows, at) {
  const shares = rows.flatMap((row) => [...row.negative, ...row.positive].map((it) => it.share));
  /** @param {Row} row @param {"negative" | "positive"} side */
  const cell = (row, side) => {
    const own = row[side][at];
    const length = bar(own.share / Math.max(...shares), side);
    return h(`td.${side}.${own.differs}`, cellLink(grouping, row, own, side), length);
  };
  const head = ["Theme", "Complaints", "Praise"].map((text) => h("th", { scope: "col" }, text));
  const body = rows.map((row) => {
    const name = h("th", { scope: "row" }, h("bdi", capital(row.name)));
    return h("tr", name, cell(row, "negative"), cell(row, "positive"));
  });
  return h("table", h("thead", h("tr", head)), h("tbody", body));
}

/** @param {Grouping} grouping @param {Row[]} rows @param {number} at */
function worst({ page }, rows, at) {
  const worse = rows.filter((row) => row.negative[at].differs === "higher").slice(0, QUOTES);
  const quoted = new Set();
  return worse.map((row) => [
    h("h4", "More complaints about ", h("bdi", row.name)),
    quote(page, quoteOf(page.run, row.negative[at].opinions, quoted)),
  ]);
}
