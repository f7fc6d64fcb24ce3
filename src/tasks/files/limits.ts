import { UserError } from "../../base/errors.ts";

/** Each is well above what published benchmarks hold. */
export const LIMITS = {
  /** For a file, or all of a folder's. */
  bytes: 256 * 2 ** 20,
  files: 10_000,
  rows: 1_000_000,
  columns: 2_000,
  options: 256,
  /** Characters in a question, with its context. */
  text: 2_000_000,
  /** Lists and objects inside one another. */
  nesting: 32,
  /** Lists and objects in one JSON document. */
  objects: 10_000_000,
};

export function checkSize(path: string, bytes: number): void {
  if (bytes <= LIMITS.bytes) return;
  throw new UserError(`${path} holds more than the limit of ${LIMITS.bytes / 2 ** 20} MB. Use a part of it.`);
}

export function checkRowCount(path: string, rows: number): void {
  if (rows <= LIMITS.rows) return;
  throw new UserError(`${path} has more than the limit of ${LIMITS.rows.toLocaleString("en-US")} rows. Use a part.`);
}
