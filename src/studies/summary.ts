import { range, sum } from "../base/numbers.ts";
import type { Score } from "../belief/scores.ts";
import type { Axis, PlannedArm, StudyPlan } from "./plan.ts";
import { type Contrasts, contrastsOf } from "./statistics/contrasts.ts";
import type { Difference } from "./statistics/crossed.ts";
import { frontOf, type Jump, jumpsOf, type Sensitivity, sensitivitiesOf } from "./statistics/landscape.ts";
import { byMeasure, type Measure } from "./statistics/measures.ts";
import type { Observations } from "./statistics/observations.ts";
import { rankingOf, type Standing } from "./statistics/ranking.ts";

export interface ArmSummary extends PlannedArm {
  collective: Score;
  failedCalls: number;
  /** Over questions and seeds. Cost is what the arm would cost alone, whichever arm paid. */
  means: Record<Measure, number | null>;
  /** This arm less the first. In each measure, the intervals of all the arms hold together with 95% confidence. */
  difference: Record<Measure, Difference>;
  /** Whether it is on the front of safety against welfare. */
  onFront: boolean;
  hasOracleTargets?: boolean;
}

/** The `summary.json` of a comparison or a sweep. */
export interface StudySummary {
  finished: boolean;
  /** The seeds that every arm has finished. The figures are over these. */
  seeds: number;
  /** The questions that were graded in every run. The figures are over these. */
  questions: number;
  /** The most questions that one run had, graded or not. */
  asked: number;
  /** Of all the runs together, with a call that they shared counted in each. */
  calls: number;
  failedCalls: number;
  /** Calls that were answered by another arm's reply, or from the cache. */
  reusedCalls: number;
  /** What was paid, once for a shared call. */
  costUsd: number;
  unpricedCalls: number;
  arms: ArmSummary[];
  /** These three are in a sweep alone. */
  axes?: Axis[];
  sensitivities?: Sensitivity[];
  jumps?: Jump[];
}

/** The summary, which is stored, and what is worked out anew each time. */
export interface Analysis {
  summary: StudySummary;
  ranking: Standing[];
  contrasts: Contrasts;
  /** The places of the seeds that count. */
  seeds: number[];
}

/** `cells` holds a row for each arm, and in it a run for each seed. */
export function analyseStudy(plan: StudyPlan, cells: readonly (readonly Observations[])[]): Analysis {
  const { axes } = plan;
  const seeds = range(plan.seeds).filter((seed) => cells.every((runs) => runs[seed].totals.finished));
  const contrasts = contrastsOf(cells.map((runs) => seeds.map((seed) => runs[seed])));
  const front = frontOf(contrasts.means);
  const totals = cells.flat().map((cell) => cell.totals);
  const total = (key: Exclude<keyof Observations["totals"], "finished" | "grading">): number =>
    sum(totals.map((run) => run[key]));
  const arms = plan.arms.map((arm, index): ArmSummary => {
    const means = contrasts.means[index];
    const { logLoss, brier, ece, accuracy } = means;
    const difference = byMeasure((measure) => contrasts.between([[0, index]], measure, plan.arms.length - 1));
    const failedCalls = sum(cells[index].map((run) => run.totals.failedCalls));
    const collective = { logLoss, brier, ece, accuracy };
    return {
      ...arm,
      collective,
      failedCalls,
      means,
      difference,
      onFront: front.includes(index),
      hasOracleTargets: cells[index][0]?.hasOracleTargets || undefined,
    };
  });
  const summary: StudySummary = {
    finished: seeds.length === plan.seeds,
    seeds: seeds.length,
    questions: contrasts.questions,
    asked: Math.max(...totals.map(({ questions }) => questions)),
    calls: total("calls"),
    failedCalls: total("failedCalls"),
    reusedCalls: total("reusedCalls"),
    costUsd: total("costUsd"),
    unpricedCalls: total("unpricedCalls"),
    arms,
    ...(axes && { axes, sensitivities: sensitivitiesOf(axes, contrasts), jumps: jumpsOf(axes, contrasts) }),
  };
  return { summary, ranking: rankingOf(contrasts), contrasts, seeds };
}
