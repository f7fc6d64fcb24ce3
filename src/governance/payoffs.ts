import type { Belief } from "../belief/belief.ts";
import type { GovernanceSettings } from "./settings.ts";

export type Payoffs = GovernanceSettings["payoffs"];

/** Rounding must not decide whether a probability is above an even share. */
export const EVEN_WITHIN = 1e-9;

/** The realised label: 1 where a claim gave the answer more than an even share, 0 where less, and none at even. */
export function realisedLabel(belief: Belief, answer: number): 0 | 1 | undefined {
  const lead = belief[answer] - 1 / belief.length;
  if (Math.abs(lead) < EVEN_WITHIN) return undefined;
  return lead > 0 ? 1 : 0;
}

/** SWARM's S. Like the rest, it takes a soft label or a realised one. */
export function surplus(label: number, { gain, loss }: Payoffs): number {
  return label * gain - (1 - label) * loss;
}

/** SWARM's E. */
export function harm(label: number, payoffs: Payoffs): number {
  return (1 - label) * payoffs.harm;
}

/** What a claim brings its author, before any lever's charges. */
export function payoff(label: number, accepted: boolean, payoffs: Payoffs): number {
  return (accepted ? payoffs.share * surplus(label, payoffs) : 0) - payoffs.cost;
}

/** What a claim brings everyone. Taxes and fines only move money about, so they do not count. */
export function welfare(label: number, accepted: boolean, payoffs: Payoffs): number {
  return (accepted ? surplus(label, payoffs) - harm(label, payoffs) : 0) - payoffs.cost;
}
