import { sum } from "../../base/numbers.ts";
import type { Contrasts } from "./contrasts.ts";
import type { Difference } from "./crossed.ts";

/** One arm against the arm with the lowest log-loss. */
export interface Standing {
  /** Its place in the summary's `arms`. */
  arm: number;
  /** This arm less the best. The intervals allow for the best having been picked in hindsight. */
  logLoss: Difference;
  accuracy: Difference;
  /** The seeds in which the best arm's log-loss was the lower. */
  seedsBehind: number;
}

/** Anything smaller is rounding. */
const NEGLIGIBLE_BITS = 1e-9;

/** The arms by their mean log-loss, the lowest first. It is empty until some question has been graded in all. */
export function rankingOf({ questions, means, gridOf, between }: Contrasts): Standing[] {
  if (questions === 0) return [];
  const order = [...means.keys()].sort((a, b) => Number(means[a].logLoss) - Number(means[b].logLoss));
  const [best, ...others] = order;
  const totalsOf = (arm: number): number[] => gridOf(arm, "logLoss")?.map(sum) ?? [];
  const lowest = totalsOf(best);
  return order.map((arm) => ({
    arm,
    logLoss: between([[best, arm]], "logLoss", others.length),
    accuracy: between([[best, arm]], "accuracy", others.length),
    seedsBehind: totalsOf(arm).filter((total, seed) => total > lowest[seed] + NEGLIGIBLE_BITS).length,
  }));
}

/**
 * The arm that detectably beat every other, if one did. Of k arms, take one that is truly as good as any. A false winner
 * must beat it, or be it and beat an equal: at most k tails of 2.5% / (k - 1) each, which is within 5%.
 */
export function winnerOf([best, ...others]: readonly Standing[]): number | undefined {
  return others.every(({ logLoss }) => logLoss.detected) ? best?.arm : undefined;
}
