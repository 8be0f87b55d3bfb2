// Saving a table as CSV.

import { h, spoken } from "./dom.js";

/** @typedef {Record<string, string | number | boolean | null | undefined>[]} Table */

/** What a spreadsheet would run. The same rule as `spreadsheet_safe`, which the readers undo. */
const FORMULA = /^(?:'*[\t\r]|[' \t\r\n]*[=+\-@＝＋－＠])/;
/** Without it Excel does not read UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";
const DECIMALS = 4;

/** @param {string} name @param {() => Table} table */
export function csvButton(name, table) {
  const onclick = () => saveTable(name, table());
  return h("button.small", { type: "button", onclick }, "CSV", spoken(` of ${name}`));
}

/** @param {string} name @param {Table} table */
export function saveTable(name, table) {
  const rows = [Object.keys(table[0] ?? {}), ...table.map(Object.values)];
  const lines = rows.map((row) => `${row.map(cell).join(",")}\r\n`);
  const href = URL.createObjectURL(
    new Blob([BYTE_ORDER_MARK, lines.join("")], { type: "text/csv" }),
  );
  h("a", { href, download: `${name.replaceAll(" ", "-")}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Table[number][string]} value */
function cell(value) {
  if (typeof value === "number")
    return Number.isFinite(value) ? Number(value.toFixed(DECIMALS)) : "";
  if (typeof value !== "string") return value ?? "";
  return `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}
