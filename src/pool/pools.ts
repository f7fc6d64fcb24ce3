import type { Identity } from "../agents/agent.ts";
import { type FixedPool, geometricPool, meanPool, productPool, votePool } from "../belief/pools.ts";
import { askingAdaptively } from "./adaptive.ts";
import { learnedPool } from "./learned.ts";
import type { Pool } from "./pool.ts";
import type { PoolSettings } from "./settings.ts";

function fixed(rule: FixedPool): Pool {
  return {
    combine: (voices) => ({
      belief: rule(
        voices.map((voice) => voice.belief),
        voices.map((voice) => voice.weight),
      ),
    }),
  };
}

/** Keeps the pool defined where every agent that answered is rated 0. */
const LEAST_RATING = 1e-6;

/** The swarm paper's pool: calibrated reports weighted by rating (Theorem 20.1). */
const ratingPool: Pool = {
  combine: (voices) => ({
    belief: meanPool(
      voices.map((voice) => voice.calibrated),
      voices.map((voice) => voice.weight * Math.max(voice.agent.rating, LEAST_RATING)),
    ),
  }),
};

function namedPool(settings: PoolSettings, founders: readonly Identity[]): Pool {
  if (settings.pool === "learned") return learnedPool(founders.length);
  if (settings.pool === "rating") return ratingPool;
  return fixed({ mean: meanPool, geometric: geometricPool, product: productPool, vote: votePool }[settings.pool]);
}

/** `own` takes the place of the setting `pool`. Unless it has an asker too, the setting `ask` still holds. */
export function createPool(settings: PoolSettings, founders: readonly Identity[], own?: Pool): Pool {
  const pool = own ?? namedPool(settings, founders);
  return settings.ask === "adaptive" && !pool.asker ? askingAdaptively(pool, settings, founders) : pool;
}
