import { sum } from "../base/numbers.ts";
import { type CallListener, type Estimate, estimateRun } from "../operations/dry-run.ts";
import { readStart } from "../operations/from.ts";
import type { Prepared } from "../runtime/prepare.ts";
import { blame, gridDesign, type ReadyArm, runningOrder } from "./design.ts";
import { prepareStudy, stopIfInterrupted } from "./prepare.ts";
import { withCopies } from "./single.ts";
import type { CompareOptions, SweepOptions } from "./study.ts";

/** What a comparison or a sweep would send and cost, on the terms of a run's `Estimate`. */
export interface StudyEstimate {
  seeds: number;
  /** Over all arms and seeds, with a call that arms share counted once. */
  calls: number;
  costUsd: number;
  /** The same if no call were shared. Real replies can set arms apart where the stand-ins did not. */
  unshared: { calls: number; costUsd: number };
  budgetUsd: number;
  /** One run of each arm, on its own. */
  arms: (Estimate & { name: string })[];
}

/** How many runs like `one` cost what `swarm` does, or make as many calls where a price is unknown. */
function timesOver(swarm: Estimate, one: Estimate): number {
  const isPriced = one.costUsd > 0 && swarm.models.every(({ costUsd }) => costUsd !== null);
  return isPriced ? swarm.costUsd / one.costUsd : swarm.calls / one.calls;
}

/** Takes the options of `compare` or of `sweep`. It needs no key and no weights, calls nothing and writes nothing. */
export async function dryRunStudy(options: CompareOptions | SweepOptions): Promise<StudyEstimate> {
  const design = "vary" in options ? gridDesign(options.vary, options.seeds) : options;
  const { checked, origin } = await readStart(options);
  const { arms, offsets, prepareRun } = await prepareStudy(design, checked, { ...options, origin });

  const warnings = new Set<string>();
  const quietly = { ...options, onWarning: (warning: string) => warnings.add(warning) };
  const made = new Set<string>();
  const paid = { calls: 0, costUsd: 0 };
  const estimates: StudyEstimate["arms"] = [];

  async function runOf({ settings, matches }: ReadyArm): Promise<Prepared> {
    const prepared = await prepareRun(settings);
    if (matches === undefined) return prepared;
    const copies = timesOver(estimates[matches], await estimateRun(prepared, quietly));
    return { ...prepared, manifest: withCopies(prepared.manifest, copies) };
  }

  const payOnce: CallListener = ({ key, calls, costUsd }) => {
    if (made.has(key)) return;
    made.add(key);
    paid.calls += calls;
    paid.costUsd += costUsd;
  };

  for (const place of runningOrder(arms)) {
    const { arm } = arms[place];
    const estimate = await runOf(arms[place])
      .then((prepared) => estimateRun(prepared, quietly, payOnce))
      .catch((error) => Promise.reject(blame(arm, error)));
    estimates[place] = { name: arm.name, ...estimate };
    await stopIfInterrupted(options.signal);
  }
  for (const warning of warnings) options.onWarning?.(warning);

  // Seeds share no call, so each costs what the first does.
  const seeds = offsets.length;
  const total = (key: "calls" | "costUsd"): number => seeds * sum(estimates.map((estimate) => estimate[key]));
  return {
    seeds,
    calls: Math.min(seeds * Math.round(paid.calls), total("calls")),
    costUsd: seeds * paid.costUsd,
    unshared: { calls: total("calls"), costUsd: total("costUsd") },
    budgetUsd: estimates[0].budgetUsd,
    arms: estimates,
  };
}
