import { readTask } from "./files/read.ts";
import type { TaskSettings } from "./settings.ts";
import type { Task } from "./task.ts";

/** A path, or rows in the native format. */
export type TaskSource = string | readonly object[];

export async function loadTask(source: TaskSource, settings: TaskSettings): Promise<Task> {
  return readTask(source, settings);
}
