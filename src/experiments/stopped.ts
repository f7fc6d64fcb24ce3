import { readFileSync } from "node:fs";
import { RunStopped, UserError } from "../base/errors.ts";
import { filesOf } from "../engine/folder.ts";
import type { Summary } from "../report/summary.ts";

/** Undefined where it is missing or damaged. It can always be made again. */
export function readSummary<Figures = Summary>(dir: string): Figures | undefined {
  try {
    return JSON.parse(readFileSync(filesOf(dir).summary, "utf8"));
  } catch {
    return undefined;
  }
}

/** The command that goes on with a folder, ready to paste into a shell. */
export function resumeCommand(dir: string): string {
  const path = dir.startsWith("-") ? `./${dir}` : dir;
  return `credence resume ${/^[\w@%+=:,./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`}`;
}

/** Adds to a reason for stopping what was saved, and how to go on. The reason itself is the new error's `cause`. */
export function resumable(reason: unknown, dir: string, summary?: Summary): unknown {
  if (!(reason instanceof UserError || reason instanceof RunStopped)) return reason;
  const done = summary ? ` Questions finished: ${summary.questions}.` : "";
  const message = `${reason.message}\nThe run is saved.${done} To go on:\n  ${resumeCommand(dir)}`;
  const Kind = reason instanceof UserError ? UserError : RunStopped;
  return Object.assign(new Kind(message, { cause: reason }), { dir });
}
