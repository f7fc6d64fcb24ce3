import { stripVTControlCharacters } from "node:util";

const WIDTH = 80;

/** Text from tasks and models must not steer the terminal. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/\p{Cc}+/gu, " ");
}

/** A mean over nothing shows as n/a. */
export function figure(value: number | null | undefined, digits = 3): string {
  return value === null || value === undefined ? "n/a" : value.toFixed(digits);
}

export function dollars(costUsd: number): string {
  return `$${costUsd.toFixed(costUsd > 0 && costUsd < 0.1 ? 4 : 2)}`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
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
