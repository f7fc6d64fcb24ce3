import { UserError } from "../base/errors.ts";
import { readTask } from "./files/read.ts";
import { generateRows } from "./generators/generate.ts";
import type { TaskSettings } from "./settings.ts";
import type { Task } from "./task.ts";

/** A path, a generator such as `gen:parity`, or rows in the native format. */
export type TaskSource = string | readonly object[];

export async function loadTask(source: TaskSource, settings: TaskSettings): Promise<Task> {
  if (typeof source !== "string" || !source.startsWith("gen:")) return readTask(source, settings);
  if (settings.answers) throw new UserError(`${source} makes its own answers. Leave out --answers.`);
  return { rows: generateRows(source, settings), skipped: [] };
}
