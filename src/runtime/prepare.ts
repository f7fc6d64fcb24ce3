import { resolve } from "node:path";
import { withMethod } from "../agents/elicit.ts";
import { loadPrompts, projectPrompts } from "../agents/prompts.ts";
import { withAdversaries, withDeclaredAttacks } from "../agents/roles.ts";
import { lookUp } from "../base/collections.ts";
import { UserError } from "../base/errors.ts";
import { checkBoardSettings } from "../board/settings.ts";
import { dealFounders } from "../evolution/founders.ts";
import { checkEvolution } from "../evolution/holdout.ts";
import { defaultCap, defaultTrialEvery } from "../evolution/settings.ts";
import { ignoresBoard, isBehindApi, isRecorded, modelName } from "../models/providers.ts";
import type { ModelConfig } from "../models/settings.ts";
import { callPricesOf } from "../pool/prices.ts";
import { createFolder, FORMAT_VERSION, type Manifest, METHOD_VERSION, withHash } from "../store/folder.ts";
import { type StoredImages, storeImages } from "../store/images.ts";
import { type CheckedSettings, type Settings, settingsSchema } from "../swarm/settings.ts";
import type { SwarmSpec } from "../swarm/swarm.ts";
import type { ReadTask } from "../tasks/files/read.ts";
import { loadTask, type TaskSource } from "../tasks/load.ts";
import { recordedRounds } from "../tasks/panel.ts";
import { selectRows } from "../tasks/selection.ts";
import { recordedAgents, type Task, type TaskRow, taskHash } from "../tasks/task.ts";
import { idleSettings } from "./idle-settings.ts";
import { withModules } from "./modules.ts";
import { nestedSpecs } from "./nested.ts";
import { changedSettings, type Origin, seenNote, specFrom, unseenRows } from "./origin.ts";
import type { Extensions } from "./own-parts.ts";
import { namesOfParts } from "./own-parts.ts";

/** A run that is fully decided, and has made no call. */
export interface Prepared extends Pick<Task, "readImages"> {
  manifest: Manifest;
  rows: TaskRow[];
}

/** Far enough ahead that slow replies never leave the queue idle. */
const API_LAG = 64;
/** Each batch can take a day, so a task goes in this many parts. A swarm still learns from one part for the next. */
const BATCHED_PARTS = 4;

/** The listed models and those that agents name. With neither, a panel's recorded agents. */
function modelsOf({ models, agents }: CheckedSettings, rows: readonly TaskRow[]): ModelConfig[] {
  const known = new Set(models.flatMap((config) => [config.model, modelName(config)]));
  const named = new Set(Array.isArray(agents) ? agents.flatMap(({ model }) => model ?? []) : []);
  const all: ModelConfig[] = [...models, ...[...named].filter((spec) => !known.has(spec)).map((model) => ({ model }))];
  if (all.length === 0) all.push(...recordedAgents(rows).map((name) => ({ model: `panel:${name}` })));
  if (all.length === 0) {
    throw new UserError("Name a model with --model, such as openai:ID, anthropic:ID, local:PATH or sim:noisy.");
  }
  const repeated = all.map(modelName).find((name, index, names) => names.indexOf(name) < index);
  if (repeated) throw new UserError(`Two models are called "${repeated}". List it once, or give each its own "name".`);
  return all;
}

/** Deals the founders, and fills in the defaults that depend on them. `within` lists the swarm files around this one. */
async function design(
  checked: CheckedSettings,
  rows: readonly TaskRow[],
  own: Extensions | undefined,
  within: readonly string[] = [],
): Promise<SwarmSpec> {
  const { respondents } = await withModules(own, checked.modules);
  const waits = (config: ModelConfig): boolean =>
    isBehindApi(config) || lookUp(respondents, config.model) !== undefined;
  const promptsFolder = checked.prompts ?? projectPrompts();
  const prompts = loadPrompts(promptsFolder);
  const models = modelsOf(checked, rows).map((config) => withMethod(config, checked));
  const nested = await nestedSpecs({ ...checked, models }, within, (inner, around) => design(inner, rows, own, around));
  const { founders, cast } = withAdversaries(dealFounders({ ...checked, models }, prompts.priors), checked);

  const innerLags = Object.values(nested ?? {}).map(({ settings }) => settings.lag);
  const part = checked.batch ? Math.ceil(Math.min(rows.length, checked.limit ?? Infinity) / BATCHED_PARTS) : 0;
  const lag = checked.lag ?? Math.max(models.some(waits) ? Math.max(API_LAG, part) : 1, ...innerLags);
  const settings: Settings = {
    ...checked,
    models,
    prompts: promptsFolder,
    rounds:
      checked.rounds ??
      Math.max(
        models.every(ignoresBoard) && checked.discussion !== "average" ? 1 : 2,
        models.some(isRecorded) ? recordedRounds(rows) : 1,
      ),
    lag,
    selection: { ...checked.selection, trialEvery: checked.selection.trialEvery ?? defaultTrialEvery(lag) },
    evolution: checked.evolution ?? (models.every(isRecorded) ? "off" : "on"),
    maxPopulation: checked.maxPopulation ?? defaultCap(checked, founders.length),
    ask: checked.costPerQuestion === undefined ? checked.ask : "adaptive",
    callPrices: await callPricesOf(checked, models, rows),
  };
  checkBoardSettings(settings, founders);
  return { settings, prompts, founders, cast, nested };
}

/** What the user should hear before a run: the questions that it leaves out, and the settings that cannot change it. */
export function cautionsOf(checked: CheckedSettings, prepared: Prepared, own?: Extensions, origin?: Origin): string[] {
  const given = origin ? settingsSchema.parse(changedSettings(checked, origin)) : checked;
  return [seenNote(prepared.manifest) ?? [], idleSettings(given, prepared, namesOfParts(own))].flat();
}

/** Reads the task, and designs the swarm that will answer it. */
export async function prepare(
  source: TaskSource,
  checked: CheckedSettings,
  { own, origin, onWarning }: { own?: Extensions; origin?: Origin; onWarning?(message: string): void } = {},
): Promise<Prepared> {
  const task: Task & Partial<ReadTask> = await loadTask(source, checked);
  for (const warning of task.warnings ?? []) onWarning?.(warning);
  const prepared = await prepareLoaded(source, task, checked, { own, origin });
  for (const warning of cautionsOf(checked, prepared, own, origin)) onWarning?.(warning);
  return prepared;
}

/** The same for a task that is already read, as a comparison reads it once for all its runs. */
export async function prepareLoaded(
  source: TaskSource,
  task: Task,
  checked: CheckedSettings,
  { own, origin }: { own?: Extensions; origin?: Origin } = {},
): Promise<Prepared> {
  const selected = selectRows(task.rows, checked);
  const spec: Pick<Manifest, keyof SwarmSpec> = origin
    ? specFrom(origin, checked, selected)
    : { ...(await design(checked, task.rows, own)), from: undefined };
  const rows = unseenRows(selected, spec.from);
  checkEvolution(spec.settings, spec.founders.length, rows);
  const isPath = typeof source === "string" && !source.startsWith("gen:");
  const manifest: Manifest = {
    formatVersion: FORMAT_VERSION,
    methodVersion: METHOD_VERSION,
    createdAt: new Date().toISOString(),
    task: {
      source: isPath ? resolve(source) : typeof source === "string" ? source : undefined,
      hash: taskHash(rows),
      questions: rows.length,
      skipped: task.skipped,
    },
    ...spec,
    ...withDeclaredAttacks(spec, rows, recordedAgents(task.rows)),
  };
  return { manifest, rows, readImages: task.readImages };
}

/** Makes the folder of a run that `resume` can start. Returns the run as stored, and a function that takes it away again. */
export async function storeRun(
  prepared: Prepared,
  dir: string,
  own?: Extensions,
  images?: StoredImages,
): Promise<Prepared & { undo(): void }> {
  const { rows } = prepared;
  const manifest = withHash({ ...prepared.manifest, ownParts: namesOfParts(own) });
  const undo = createFolder(dir, manifest, rows);
  await storeImages(dir, prepared, images).catch((error) => {
    undo();
    throw error;
  });
  return { manifest, rows, undo };
}
