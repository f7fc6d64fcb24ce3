import { entryOf } from "../base/collections.ts";
import { addToTally, emptyTally, noBelief, type Tally } from "../belief/scores.ts";
import { type Section, truthOf } from "../report/section.ts";

export type AgentTally = Record<"raw" | "calibrated", Tally>;

/** Every agent's sealed beliefs, by its id. A summary has reliability tables for only some. */
export function agentTalliesSection(): Section<Map<string, AgentTally>> {
  const tallies = new Map<string, AgentTally>();
  return {
    question(outcome) {
      const truth = truthOf(outcome);
      if (truth === undefined) return;
      const none = noBelief(outcome.collective.length, truth);
      for (const { agent, belief, calibrated = none, failure } of outcome.rounds[0]) {
        if (!belief && !failure) continue;
        const tally = entryOf(tallies, agent, () => ({ raw: emptyTally(), calibrated: emptyTally() }));
        addToTally(tally.raw, belief ?? none, truth, !failure);
        addToTally(tally.calibrated, calibrated, truth, !failure);
      }
    },
    finish: () => tallies,
  };
}
