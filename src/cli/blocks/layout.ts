import { prose } from "../../report/wording.ts";
import { table, wrapped } from "../text.ts";

/** The sentences that apply, within 80 columns. */
export function paragraph(...sentences: Parameters<typeof prose>): string {
  return wrapped(prose(...sentences));
}

/** A table without the columns that are zero or empty in every row. The first column names the rows, and stays. */
export function compactTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const isShown = header.map((_, column) => column === 0 || rows.some((row) => !/^(0|-|)$/.test(row[column])));
  const shown = (row: readonly string[]): string[] => row.filter((_, column) => isShown[column]);
  return table(shown(header), rows.map(shown));
}
