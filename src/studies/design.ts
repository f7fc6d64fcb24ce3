import { entryOf } from "../base/collections.ts";
import { UserError } from "../base/errors.ts";
import { hashOf } from "../base/hash.ts";
import { modelSettings } from "../models/settings.ts";
import type { AgentKind } from "../report/agent-kinds.ts";
import { normalizeSettings } from "../runtime/settings-spelling.ts";
import { merged, readSettings } from "../runtime/swarm-file.ts";
import { type CheckedSettings, settingsSchema } from "../swarm/settings.ts";
import { armsOfGrid } from "./arms.ts";
import type { Arm, Axis } from "./plan.ts";
import { isSingle, singleOf } from "./single.ts";

/** A comparison or a sweep, as it was asked for. */
export interface Design {
  arms: readonly Arm[];
  axes?: Axis[];
  seeds?: number;
}

export interface CheckedArm {
  arm: Arm;
  settings: CheckedSettings;
  /** For the built-in arm `single`: the place of the arm whose calls it matches. */
  matches?: number;
}

export type ReadyArm = CheckedArm & { agentKinds: AgentKind[] };

const MOST_RUNS = 10_000;
/** Fewer than three seeds say little about how seeds differ. */
const DEFAULT_SEEDS = { live: 3, free: 5 };
const OF_THE_WHOLE = Object.keys(modelSettings).filter((key) => key !== "models");

function checkSize(arms: number, seeds = 1): void {
  if (!Number.isInteger(seeds) || seeds < 1) throw new UserError(`--seeds is ${seeds}. Give a whole number from 1.`);
  if (arms * seeds > MOST_RUNS) {
    throw new UserError(`That makes ${arms * seeds} runs, and the most is ${MOST_RUNS}. Use fewer arms or seeds.`);
  }
}

/** An arm for every combination of some settings' values. */
export function gridDesign(vary: Record<string, readonly unknown[]>, seeds?: number): Design {
  const axes = Object.entries(vary).map(([key, values]) => ({ key, values: [...values] }));
  const points = axes.reduce((count, { values }) => count * values.length, 1);
  if (points < 2) throw new UserError("Give a setting at least two values, such as --vary agents=2,4,8.");
  checkSize(points, seeds);
  return { arms: armsOfGrid(axes), axes, seeds };
}

/** Says which arm a mistake was found in. */
export function blame({ name }: Arm, cause: unknown): unknown {
  return cause instanceof UserError ? new UserError(`Arm "${name}": ${cause.message}`, { cause }) : cause;
}

function settingsOf(arm: Arm, base: () => object): CheckedSettings {
  try {
    const common = OF_THE_WHOLE.find((key) => key in (arm.settings ?? {}));
    if (common) throw new UserError(`${common} is one for all the arms. Give it with --set.`);
    return readSettings(undefined, merged(base(), arm.settings ?? {}));
  } catch (error) {
    throw blame(arm, error);
  }
}

/** Each arm's settings, over those that all share. */
export function checkArms(design: Design, shared: CheckedSettings): CheckedArm[] {
  checkSize(design.arms.length, design.seeds);
  const arms = design.arms.map(({ name, settings = {} }) => ({
    name,
    settings: normalizeSettings(settings, settingsSchema, `Arm "${name}"`) as Arm["settings"],
  }));
  if (arms.length < 2) throw new UserError("Give at least two arms, such as --arm learned --arm plain:pool=mean.");
  const repeated = arms.find(({ name }, place) => arms.findIndex((arm) => arm.name === name) < place);
  if (repeated) throw new UserError(`Two arms are called "${repeated.name}". Give each its own name.`);
  const swarm = arms.findIndex((arm) => !isSingle(arm));
  const ofSwarm = settingsOf(arms[swarm], () => shared);
  return arms.map((arm) => {
    const settings = settingsOf(arm, () => (isSingle(arm) ? singleOf(ofSwarm) : shared));
    return { arm, settings, matches: isSingle(arm) ? swarm : undefined };
  });
}

/** An arm's name sets nothing, so `--arm standard` alone is most likely a slip. */
export function twinsAmong(arms: readonly CheckedArm[]): string | undefined {
  const names = new Map<string, string>();
  for (const { arm, settings } of arms) {
    const first = entryOf(names, hashOf(settings), () => arm.name);
    if (first !== arm.name) return `Arms "${first}" and "${arm.name}" have the same settings. Write NAME:KEY=VALUE.`;
  }
}

/** The places of the arms, with `single` after the arm whose calls it matches. */
export function runningOrder(arms: readonly { matches?: number }[]): number[] {
  const waits = (arm: number): number => Number(arms[arm].matches !== undefined);
  return [...arms.keys()].sort((a, b) => waits(a) - waits(b));
}

export function isFree(arms: readonly { agentKinds: readonly AgentKind[] }[]): boolean {
  return arms.every(({ agentKinds }) => !agentKinds.includes("live"));
}

/** What to add to an arm's `seed` for each of its runs. Arms that set different seeds never come to share one. */
export function seedOffsets(arms: readonly ReadyArm[], wanted: number | undefined): number[] {
  const count = wanted ?? DEFAULT_SEEDS[isFree(arms) ? "free" : "live"];
  checkSize(arms.length, count);
  const firsts = arms.map(({ settings }) => settings.seed);
  const step = Math.max(...firsts) - Math.min(...firsts) + 1;
  return Array.from({ length: count }, (_, index) => index * step);
}
