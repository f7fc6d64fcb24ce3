import { stripVTControlCharacters } from "node:util";

export { counted, dollars, figure } from "../report/wording.ts";

const WIDTH = 80;

/** Text from tasks and models must not steer the terminal. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/\p{Cc}+/gu, " ");
}

/** Breaks a sentence into lines of at most 80 columns. */
export function wrapped(sentence: string): string {
  return plain(sentence)
    .replace(new RegExp(`(.{1,${WIDTH}})(?: +|$)`, "g"), "$1\n")
    .trimEnd();
}

/** Rows under a header, within 80 columns. Columns of figures are set to the right, and long text is cut short. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const cells = [header, ...rows].map((row) => row.map(plain));
  const isFigures = header.map((_, column) => rows.every((row) => /^([-+$[]*\d|n\/a$|$)/.test(row[column])));
  const widths = header.map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column].length), 0));
  while (widths.reduce((total, width) => total + width + 2, -2) > WIDTH) widths[widths.indexOf(Math.max(...widths))]--;
  const fit = (cell: string, column: number): string => {
    if (cell.length > widths[column]) return `${cell.slice(0, widths[column] - 1)}…`;
    return isFigures[column] ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  };
  return cells.map((row) => row.map(fit).join("  ").trimEnd()).join("\n");
}
