import type { ArmNames } from "../../studies/wording.ts";
import { table, wrapped } from "../text.ts";

/** A row of figures for each arm. Where the names do not fit, the rows are numbered and the names follow in full. */
export function armsTable(names: ArmNames, header: readonly string[], rows: readonly (readonly string[])[]): string {
  const named = table(
    [...names.header, ...header],
    rows.map((row, arm) => [...names.rows[arm], ...row]),
  );
  if (!named.includes("…")) return named;
  const numbered = table(
    ["", ...header],
    rows.map((row, arm) => [`${arm + 1}`, ...row]),
  );
  const inFull = (values: readonly string[]): string =>
    values.length > 1 ? values.map((value, axis) => `${names.header[axis]}=${value}`).join(", ") : values[0];
  return [numbered, ...names.rows.map((values, arm) => wrapped(`${arm + 1}: ${inFull(values)}`))].join("\n");
}
