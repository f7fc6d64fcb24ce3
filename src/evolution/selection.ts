import { maxBy } from "../base/collections.ts";
import type { Life } from "./life.ts";
import type { EvolutionSettings } from "./settings.ts";

/** The fewest and the most agents of one island. */
export interface Bounds {
  floor: number;
  cap: number;
}

export type Fate =
  { kind: "split"; cause: string; displaced?: { life: Life; cause: string } } | { kind: "die"; cause: string };

/** Each island has its part of the cap, and keeps half of its founders. The paper has no floor: two are left. */
export function boundsOf(island: number, founders: number, settings: EvolutionSettings): Bounds {
  const { maxPopulation, islands, evolution } = settings;
  return {
    floor: Math.max(2, evolution === "paper" ? 0 : Math.ceil(founders / 2)),
    cap: Math.ceil((maxPopulation - island) / islands.count),
  };
}

/** The lowest rated. Those still in their grace window are spared, while there is anyone else. */
function weakestOf(lives: readonly Life[], grace: number): Life | undefined {
  const tried = lives.filter(({ age }) => age >= grace);
  return maxBy(tried.length > 0 ? tried : lives, ({ agent }) => -agent.rating);
}

/** What becomes of an agent that has just been rated. Most often, nothing. */
export function fateOf(
  life: Life,
  island: readonly Life[],
  { floor, cap }: Bounds,
  { selection, evolution }: EvolutionSettings,
): Fate | undefined {
  const { splitAt, dieAt, grace } = selection;
  const { rating } = life.agent;
  if (life.lowFor >= grace && island.length > floor) {
    return { kind: "die", cause: `rating below ${dieAt} for ${life.lowFor} questions` };
  }
  const isProven = evolution === "paper" || (life.age >= grace && life.earned > 0);
  if (rating < splitAt || !isProven) return undefined;
  const cause = `rating ${rating.toFixed(3)} reached ${splitAt}`;
  if (island.length < cap) return { kind: "split", cause };
  // The paper delays births at the cap (§10.2), which freezes a full population.
  const others = evolution === "paper" ? [] : island.filter((other) => other !== life);
  const weakest = weakestOf(others, grace);
  if (!weakest) return undefined;
  const reason = `weakest at the cap of ${cap}, with rating ${weakest.agent.rating.toFixed(3)}`;
  return { kind: "split", cause, displaced: { life: weakest, cause: reason } };
}
