import { messageOf, UserError } from "../base/errors.ts";
import { firstProblem } from "../base/schema.ts";
import type { Manifest } from "../engine/folder.ts";
import { taskHash } from "../engine/phases.ts";
import { type Settings, type SwarmSettings, settingsSchema } from "../engine/settings.ts";
import { modelSettings } from "../models/settings.ts";
import { selectRows } from "../tasks/selection.ts";
import { carryOn, type ExecuteOptions, type RunResult } from "./execute.ts";
import { reopen } from "./reopen.ts";
import { replay } from "./replay.ts";
import { changedPrompt, sourceRows } from "./sources.ts";
import { readSummary } from "./stopped.ts";

/** The settings that say how calls are made, and cannot change the ledger. */
export type CallSettings = Pick<SwarmSettings, Exclude<keyof typeof modelSettings, "models">>;

export interface ResumeOptions extends ExecuteOptions {
  /** Such as `budget` and `concurrency`, in place of the run's own. */
  settings?: CallSettings;
  /** Goes on with the folder's copies of the task and the prompts, even where their files have changed. */
  fromCopy?: boolean;
}

export function overridden(settings: Settings, overrides: CallSettings = {}): Settings {
  const changeable = Object.keys(modelSettings).filter((key) => key !== "models");
  const changes = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const fixed = changes.find(([key]) => !changeable.includes(key));
  if (fixed) throw new UserError(`A resume cannot change "${fixed[0]}", only ${changeable.join(", ")}.`);
  const { data, error } = settingsSchema.safeParse(Object.fromEntries(changes));
  if (data)
    return { ...settings, ...Object.fromEntries(changes.map(([key]) => [key, data[key as keyof CallSettings]])) };
  const { path, message } = firstProblem(error.issues);
  throw new UserError(`${path.join(".")}: ${message}`);
}

/** Whoever edits a task or a prompt and then resumes expects the edit to count, and it would not. */
export async function checkSources(manifest: Manifest): Promise<void> {
  const { task, settings } = manifest;
  const fix = "Start a new run, or resume with --from-copy to go on as this one began.";
  const rows = await sourceRows(manifest).catch((cause) => {
    throw new UserError(`The task cannot be read as it was when the run began: ${messageOf(cause)} ${fix}`, { cause });
  });
  if (rows && taskHash(selectRows(rows, settings)) !== task.hash) {
    throw new UserError(`The task ${task.source} has changed since the run began. ${fix}`);
  }
  const prompt = changedPrompt(manifest);
  if (prompt) throw new UserError(`The prompt ${prompt}.md has changed since the run began. ${fix}`);
}

/** Goes on with a run that was stopped or killed. It repeats no call whose reply reached the journal. */
export async function resume(dir: string, options: ResumeOptions = {}): Promise<RunResult> {
  const { manifest, rows } = await reopen(dir, options.own, "live");
  const settings = overridden(manifest.settings, options.settings);
  if (!options.fromCopy) await checkSources(manifest);
  // A finished run makes no call, so it needs no key, unless other runs are to share its replies and its budget.
  if (!options.exchange && readSummary(dir)?.finished) {
    const { swarm, summary } = await replay({ manifest, rows }, dir, options);
    if (swarm && summary) return { dir, summary };
  }
  return carryOn({ manifest: { ...manifest, settings }, rows }, dir, options);
}
