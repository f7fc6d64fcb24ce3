import { messageOf, UserError } from "../base/errors.ts";
import { hashOf } from "../base/hash.ts";
import { suggestion } from "../base/suggest.ts";
import { isEmbedded, modelName } from "../models/providers.ts";
import { type ModelConfig, modelSettings } from "../models/settings.ts";
import { unseenRows } from "../runtime/origin.ts";
import { changedPrompt, sourceRows } from "../runtime/sources.ts";
import { readSummary } from "../runtime/stopped.ts";
import { merged, readSettings } from "../runtime/swarm-file.ts";
import type { Manifest } from "../store/folder.ts";
import { METHOD_VERSION } from "../store/folder.ts";
import type { Settings, SwarmSettings } from "../swarm/settings.ts";
import { selectRows } from "../tasks/selection.ts";
import { taskHash } from "../tasks/task.ts";
import { type ExecuteOptions, type RunResult, runToEnd } from "./execute.ts";
import { modelsIn, reopen, replay } from "./reopen.ts";

/** The settings that say how calls are made, and cannot change the ledger. */
export type CallSettings = Pick<SwarmSettings, keyof typeof modelSettings>;

export interface ResumeOptions extends ExecuteOptions {
  /** Such as `budget` and `concurrency`, in place of the run's own. */
  settings?: CallSettings;
  /** Goes on with the folder's copies of the task and the prompts, even where their files have changed. */
  fromCopy?: boolean;
}

/** A server may have moved, or a file of weights. What decides a model's replies stays as it was. */
export function relocated(models: readonly ModelConfig[], moves: readonly ModelConfig[]): ModelConfig[] {
  const byName = new Map(models.map((config) => [modelName(config), config]));
  for (const move of moves) {
    const name = modelName(move);
    const config = byName.get(name);
    if (!config) throw new UserError(`The run has no model "${name}". ${suggestion(name, [...byName.keys()])}`);
    const { baseUrl, price, threads } = config;
    const isMovedFile = [config, move].every(isEmbedded);
    const rest = { ...config, ...move, baseUrl, price, threads, ...(isMovedFile && { model: config.model }) };
    if (hashOf(rest) !== hashOf(config)) {
      throw new UserError(`Once a run has begun, you can change only the baseUrl, price, threads or path of ${name}.`);
    }
    byName.set(name, { ...config, ...move });
  }
  return [...byName.values()];
}

/** Only a run and its resumes wait for batches unasked: a new question wants its answer now. */
export function overridden(settings: Settings, overrides: CallSettings = {}): Settings {
  const changeable = Object.keys(modelSettings);
  const keys = Object.keys(merged({}, overrides)) as (keyof CallSettings)[];
  const fixed = keys.find((key) => !changeable.includes(key));
  if (fixed) throw new UserError(`A resume cannot change "${fixed}", only ${changeable.join(", ")}.`);
  const checked = readSettings(undefined, overrides);
  const changes = Object.fromEntries(keys.map((key) => [key, checked[key]]));
  return { ...settings, batch: false, ...changes, models: relocated(settings.models, checked.models) };
}

export function checkDropped(manifests: readonly Manifest[], dropped: readonly string[] = []): void {
  const names = [...new Set(manifests.flatMap(modelsIn).map(modelName))];
  const stranger = dropped.find((name) => !names.includes(name));
  if (stranger !== undefined) throw new UserError(`The run has no model "${stranger}". ${suggestion(stranger, names)}`);
  if (names.every((name) => dropped.includes(name)))
    throw new UserError("With every model dropped, nobody would answer.");
}

/** Whoever edits a task or a prompt and then resumes expects the edit to count, and it would not. */
export async function checkSources(manifest: Manifest): Promise<void> {
  const { task, settings, methodVersion } = manifest;
  // This release has its own prompts and readers, so a difference may be no edit at all.
  if (methodVersion !== METHOD_VERSION) return;
  const fix = "Start a new run, or resume with --from-copy to go on as this one began.";
  const rows = await sourceRows(manifest).catch((cause) => {
    throw new UserError(`The task cannot be read as it was when the run began: ${messageOf(cause)} ${fix}`, { cause });
  });
  if (rows && taskHash(unseenRows(selectRows(rows, settings), manifest.from)) !== task.hash) {
    throw new UserError(`The task ${task.source} has changed since the run began. ${fix}`);
  }
  const prompt = !manifest.from && changedPrompt(manifest);
  if (prompt) throw new UserError(`The prompt ${prompt}.md has changed since the run began. ${fix}`);
}

/** Goes on with a run that was stopped or killed. It repeats no call whose reply reached the journal. */
export async function resume(dir: string, options: ResumeOptions = {}): Promise<RunResult> {
  const { manifest, rows } = reopen(dir, options.own);
  const settings = overridden(manifest.settings, merged({ batch: manifest.settings.batch }, options.settings ?? {}));
  // An arm of a comparison need not have every model.
  if (!options.sharedCalls) checkDropped([manifest], options.drop);
  if (!options.fromCopy) await checkSources(manifest);
  // A finished run makes no call, so it needs no key, unless other runs are to share its replies and its budget.
  if (!options.sharedCalls && readSummary(dir)?.finished) {
    const { finished, summary } = await replay({ manifest, rows }, dir, options);
    // A server that was killed leaves a summary of less than its ledger holds.
    if (finished && summary && summary.ledgerHead === readSummary(dir)?.ledgerHead) return { dir, summary };
  }
  return runToEnd({ manifest: { ...manifest, settings }, rows }, dir, options);
}
