import { stripVTControlCharacters } from "node:util";
import { stringify } from "csv-stringify/sync";
import { withoutFormula } from "./formula.ts";

export type Cell = string | number | undefined;

/** CSV is also printed, so no text may steer a terminal. A carriage return alone would write over its line. */
function asText(cell: string): string {
  const text = stripVTControlCharacters(cell)
    .replace(/\r(?!\n)/g, "\n")
    .replace(/[^\P{Cc}\t\r\n]/gu, "");
  return withoutFormula(text);
}

export function csvLine(cells: readonly Cell[]): string {
  return stringify([cells], { quoted_match: /[^\w.-]/, cast: { string: asText } });
}
