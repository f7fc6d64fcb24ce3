import { lookUp } from "../../base/collections.ts";
import { ratio, sum } from "../../base/numbers.ts";
import { type Belief, ballot } from "../../belief/belief.ts";
import { openBallot } from "../../belief/open.ts";
import { meanPool } from "../../belief/pools.ts";
import { credit, type Truth } from "../../belief/scores.ts";
import type { Outcome } from "../../report/section.ts";
import type { Manifest } from "../../store/folder.ts";
import type { LedgerEvent } from "../../swarm/events.ts";

/** Whose accuracy is followed over the rounds: a vote of all the agents, or the average agent that is no adversary. */
export type RoundFigure = "majority" | "honest";

/** Such as `majority2`, for the second round. */
export type RoundColumn = `${RoundFigure}${number}`;

interface RoundScorer {
  score(outcome: Outcome, truth: Truth): Record<RoundColumn, number>;
  event(event: LedgerEvent): void;
}

/** An agent keeps its last belief through a round that failed or was not held. No belief at all earns nothing. */
export function roundScorer({ settings, cast = {} }: Pick<Manifest, "settings" | "cast">): RoundScorer {
  const adversaries = new Set(Object.keys(cast));
  return {
    score({ rounds }, truth) {
      const ballotOf = typeof truth === "number" ? ballot : openBallot;
      const latest = new Map<string, Belief>();
      const figures: Record<RoundColumn, number> = {};
      for (let round = 1; round <= settings.rounds; round++) {
        for (const { agent, belief } of rounds[round - 1] ?? []) if (belief) latest.set(agent, belief);
        const honest = [...latest].filter(([agent]) => !adversaries.has(agent));
        figures[`majority${round}`] = latest.size > 0 ? credit(meanPool([...latest.values()].map(ballotOf)), truth) : 0;
        figures[`honest${round}`] = ratio(sum(honest.map(([, belief]) => credit(belief, truth))), honest.length) ?? 0;
      }
      return figures;
    },
    event(event) {
      if (event.type === "birth" && lookUp(cast, event.agent.founder)) adversaries.add(event.agent.id);
    },
  };
}
