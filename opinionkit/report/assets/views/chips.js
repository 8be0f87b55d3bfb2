import { addressOf, NO_FILTER, where } from "../data/state.js";
import { h, spoken } from "../parts/dom.js";
import { link, symbol } from "../parts/figures.js";
import { columnName, spanName, valueName } from "../parts/format.js";

/** @import { Changes } from "../data/state.js" */
/** @import { Page } from "../main.js" */

/** @param {Page} page */
export function chips(page) {
  const { state } = page;
  /** @type {[string, string, Changes][]} */
  const filters = [
    ...[...state.where].map(([name, values]) => {
      const listed = values.map((value) => valueName(name, value)).join(", ");
      return /** @type {[string, string, Changes]} */ ([
        columnName(name),
        listed,
        where(state, name, []),
      ]);
    }),
    [
      "Period",
      (state.since || state.until) && spanName(state.since, state.until),
      { since: "", until: "" },
    ],
    ["Stars", state.stars.replace("-", "–"), { stars: "" }],
    ["Words", state.words, { words: "" }],
    ["Theme", state.theme, { theme: "" }],
    ["Names", state.named, { named: "" }],
    ["Polarity", state.polarity, { polarity: "" }],
    ["Alert", state.alert, { alert: "" }],
  ];
  const set = filters.filter(([, value]) => value);
  return [
    set.map(([name, value, changes]) => {
      const label = [
        h("span.quiet", `${name}: `),
        h("bdi", value),
        h("span.cross", symbol("✕", ", remove")),
      ];
      return h("li", h("a.chip", { href: addressOf(state, changes) }, label));
    }),
    set.length > 1 && h("li.clear", link(page, NO_FILTER, "Clear all", spoken(" filters"))),
  ];
}
