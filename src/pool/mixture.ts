import { sum } from "../base/numbers.ts";
import type { Belief } from "../belief/belief.ts";
import { meanPool } from "../belief/pools.ts";
import type { Forecast } from "./pool.ts";

/** The logarithm of a forecaster's weight in a mixture. */
export interface Standing {
  logWeight: number;
}

export interface Advice {
  standing: Standing;
  belief: Belief;
  /** Scales the forecaster's say on this question. */
  weight: number;
}

function logSumExp(logs: readonly number[]): number {
  const top = logs.reduce((highest, log) => Math.max(highest, log));
  return top + Math.log(sum(logs.map((log) => Math.exp(log - top))));
}

/**
 * Bayes' rule among the forecasters that gave advice, while the others keep their weight. In all, the mixture loses
 * at most -log2(its first weight) bits more than any forecaster that always advises. One of them must rule nothing out.
 */
export function mixture(advice: readonly Advice[]): Required<Forecast> {
  const logs = advice.map(({ standing, weight }) => standing.logWeight + Math.log(weight));
  const total = logSumExp(logs);
  return {
    belief: meanPool(
      advice.map(({ belief }) => belief),
      logs.map((log) => Math.exp(log - total)),
    ),
    learn(answer) {
      const scores = advice.map(({ belief }) => Math.log(belief[answer]));
      const evidence = logSumExp(logs.map((log, index) => log + scores[index])) - total;
      advice.forEach(({ standing }, index) => {
        standing.logWeight += scores[index] - evidence;
      });
    },
  };
}
