import { sha256 } from "../base/hash.ts";
import type { TaskSettings } from "./settings.ts";
import type { TaskRow } from "./task.ts";

function inHashOrder(rows: readonly TaskRow[], purpose: string): TaskRow[] {
  return rows
    .map((row) => ({ row, key: sha256(`${purpose}\0${row.id}`) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ row }) => row);
}

/**
 * The rows that a run asks, in its order. A limit takes the same sample for every seed, and a larger limit takes a
 * superset, so that runs can be compared question by question and share their replies.
 */
export function selectRows(rows: readonly TaskRow[], { order, limit, seed }: TaskSettings): TaskRow[] {
  if (order === "file") return rows.slice(0, limit);
  const sample = limit === undefined ? rows : inHashOrder(rows, "sample").slice(0, limit);
  return inHashOrder(sample, `order ${seed}`);
}
