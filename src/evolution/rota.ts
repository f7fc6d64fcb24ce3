import type { Agent } from "../agents/agent.ts";
import { randomStream, shuffled } from "../base/random.ts";
import type { EvolutionSettings } from "./settings.ts";

/** Chooses who answers a question. It is asked about each position in turn. */
export type Rota = (living: readonly Agent[], position: number) => readonly Agent[];

/**
 * Asynchronous rounds (swarm paper, §10.4): those whose window is about to close, and then others by lot, so that
 * every agent meets every other. Margins need a rival, so at least two answer.
 */
export function createRota({ rota, seed }: EvolutionSettings): Rota {
  const { share, window = Math.ceil(2 / share) } = rota;
  if (share === 1) return (living) => living;
  const dueAt = new WeakMap<Agent, number>();
  return (living, position) => {
    for (const agent of living) if (!dueAt.has(agent)) dueAt.set(agent, position + window - 1);
    const chosen = new Set(living.filter((agent) => Number(dueAt.get(agent)) <= position));
    const wanted = Math.max(2, Math.round(share * living.length));
    for (const agent of shuffled(living, randomStream(seed, "rota", position))) {
      if (chosen.size < wanted) chosen.add(agent);
    }
    for (const agent of chosen) dueAt.set(agent, position + window);
    return living.filter((agent) => chosen.has(agent));
  };
}
