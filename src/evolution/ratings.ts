import type { Agent } from "../agents/agent.ts";
import { clamp, sum } from "../base/numbers.ts";

export const STARTING_RATING = 0.5;

/** Each score less the mean of the others: the paper's pairwise margins (§4.3), summed in linear time. */
export function margins(scores: readonly number[]): number[] {
  const total = sum(scores);
  return scores.map((score) => (scores.length > 1 ? score - (total - score) / (scores.length - 1) : 0));
}

/** Linear in the log score, which keeps it proper. The paper's bounded shaping (Definition 6.6) breeds overconfidence. */
export function rate(agents: readonly Agent[], logScores: readonly number[], step: number): void {
  margins(logScores).forEach((margin, index) => {
    agents[index].rating = clamp(agents[index].rating + step * margin, 0, 1);
  });
}

/** Every split loses some rating (λ < ½), so without this the population would drain away. */
export function recentre(agents: readonly Agent[]): void {
  const shift = STARTING_RATING - sum(agents.map((agent) => agent.rating)) / agents.length;
  for (const agent of agents) agent.rating = clamp(agent.rating + shift, 0, 1);
}
