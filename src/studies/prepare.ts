import { setImmediate as nextTurn } from "node:timers/promises";
import { entryOf } from "../base/collections.ts";
import { RunStopped, UserError } from "../base/errors.ts";
import type { RunOptions } from "../operations/run.ts";
import { type AgentKind, agentKindsOf } from "../report/agent-kinds.ts";
import type { Origin } from "../runtime/origin.ts";
import { namesOfParts } from "../runtime/own-parts.ts";
import { cautionsOf, type Prepared, prepareLoaded } from "../runtime/prepare.ts";
import type { CheckedSettings } from "../swarm/settings.ts";
import type { ReadTask } from "../tasks/files/read.ts";
import { loadTask } from "../tasks/load.ts";
import { taskSettings } from "../tasks/settings.ts";
import type { Task } from "../tasks/task.ts";
import { blame, type CheckedArm, checkArms, type Design, type ReadyArm, seedOffsets, twinsAmong } from "./design.ts";

/** A study that is fully decided, and has written nothing. */
export interface PreparedStudy {
  arms: ReadyArm[];
  /** What to add to an arm's `seed` for each of its runs. */
  offsets: number[];
  prepareRun(settings: CheckedSettings): Promise<Prepared>;
}

/** Prepares runs on the same questions: a generator makes them once, from `taskSeed`, whatever a run's own seed. */
function preparerFor(
  { task: source, own, origin, onWarning }: RunOptions & { origin?: Origin },
  taskSeed: number,
): (settings: CheckedSettings) => Promise<Prepared> {
  const tasks = new Map<string, Promise<Task>>();
  const keys = Object.keys(taskSettings).filter((key) => key !== "order") as (keyof typeof taskSettings)[];
  async function load(settings: CheckedSettings): Promise<Task> {
    const task: Task & Partial<ReadTask> = await loadTask(source, { ...settings, seed: taskSeed });
    if (tasks.size === 1) for (const warning of task.warnings ?? []) onWarning?.(warning);
    return task;
  }
  return async (settings) => {
    const reading = JSON.stringify([settings.grader, ...keys.map((key) => settings[key])]);
    const task = await entryOf(tasks, reading, () => load(settings));
    const prepared = await prepareLoaded(source, task, settings, { own, origin });
    // This run's seed would make other questions, so its folder must not say that it made these.
    const record = prepared.manifest.task;
    if (record.source?.startsWith("gen:") && settings.seed !== taskSeed) record.source = undefined;
    return prepared;
  };
}

/** Lets Ctrl-C through, which a long list of arms would otherwise hold up. */
export async function stopIfInterrupted(signal?: AbortSignal): Promise<void> {
  await nextTurn();
  if (signal?.aborted) throw new RunStopped("Interrupted before any run began.");
}

/** Checks every arm. `checkMore` may refuse one for a reason of its own. */
export async function prepareStudy(
  design: Design,
  shared: CheckedSettings,
  options: RunOptions & { origin?: Origin },
  checkMore?: (prepared: Prepared) => Promise<void>,
): Promise<PreparedStudy> {
  const prepareRun = preparerFor(options, shared.seed);
  const told = new Set<string>();
  async function checkArm({ arm, settings, matches }: CheckedArm): Promise<AgentKind[]> {
    const prepared = await prepareRun(settings);
    if (prepared.rows.every(({ answer, marks }) => answer === undefined && !marks)) {
      throw new UserError("No question has an answer, so there is nothing to compare. Give them with --answers.");
    }
    await checkMore?.(prepared);
    for (const warning of matches === undefined ? cautionsOf(settings, prepared, options.own, options.origin) : []) {
      if (!told.has(warning)) options.onWarning?.(`Arm "${arm.name}": ${warning}`);
      told.add(warning);
    }
    return agentKindsOf(prepared.manifest, namesOfParts(options.own));
  }

  const arms: ReadyArm[] = [];
  for (const checked of checkArms(design, shared)) {
    const agentKinds = await checkArm(checked).catch((error) => Promise.reject(blame(checked.arm, error)));
    arms.push({ ...checked, agentKinds });
    await stopIfInterrupted(options.signal);
  }
  const offsets = seedOffsets(arms, design.seeds);
  const twins = design.axes ? undefined : twinsAmong(arms);
  if (twins) options.onWarning?.(twins);
  return { arms, offsets, prepareRun };
}
