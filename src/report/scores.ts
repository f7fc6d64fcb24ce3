import { entryOf, maxBy } from "../base/collections.ts";
import { uniform } from "../belief/belief.ts";
import { meanPool, votePool } from "../belief/pools.ts";
import { addToTally, emptyTally, type Score, scoreOf, type Tally } from "../belief/scores.ts";
import type { Section } from "./section.ts";

export interface AgentScores {
  id: string;
  questions: number;
  raw: Score;
  calibrated: Score;
}

export interface Scores {
  collective: Score;
  /** What a user would get without the swarm, from the sealed beliefs. */
  baselines: { mean: Score; vote: Score; bestAgent: Score & { id?: string }; calibratedLeader: Score };
  agents: AgentScores[];
}

export function scoresSection(): Section<Scores> {
  const [collective, mean, vote, leader] = [emptyTally(), emptyTally(), emptyTally(), emptyTally()];
  const agents = new Map<string, { raw: Tally; calibrated: Tally }>();
  const talliesOf = (id: string) => entryOf(agents, id, () => ({ raw: emptyTally(), calibrated: emptyTally() }));
  return {
    question({ rounds, answer, answerable, ...outcome }) {
      if (answer === undefined) return;
      const abstention = uniform(outcome.collective.length);
      const turns = rounds[0].filter(({ belief, failure }) => belief || failure);
      const beliefs = turns.flatMap(({ belief }) => (belief ? [belief] : []));
      const leading = maxBy(turns, ({ agent }) => -(scoreOf(talliesOf(agent).calibrated).logLoss ?? Infinity));
      addToTally(collective, outcome.collective, answer, answerable);
      addToTally(mean, beliefs.length > 0 ? meanPool(beliefs) : abstention, answer, answerable);
      addToTally(vote, beliefs.length > 0 ? votePool(beliefs) : abstention, answer, answerable);
      addToTally(leader, leading?.calibrated ?? abstention, answer, answerable);
      for (const { agent, belief = abstention, calibrated = abstention } of turns) {
        addToTally(talliesOf(agent).raw, belief, answer, answerable);
        addToTally(talliesOf(agent).calibrated, calibrated, answer, answerable);
      }
    },
    finish() {
      const scored = [...agents].map(([id, { raw, calibrated }]) => ({
        id,
        questions: raw.count,
        raw: scoreOf(raw),
        calibrated: scoreOf(calibrated),
      }));
      // An agent that saw only a few questions may be best by luck.
      const most = maxBy(scored, ({ questions }) => questions)?.questions ?? 0;
      const seasoned = scored.filter(({ questions }) => questions >= most / 2);
      const best = maxBy(seasoned, ({ raw }) => -(raw.logLoss ?? Infinity));
      const bestAgent = { ...(best?.raw ?? scoreOf(emptyTally())), id: best?.id };
      return {
        collective: scoreOf(collective),
        baselines: { mean: scoreOf(mean), vote: scoreOf(vote), bestAgent, calibratedLeader: scoreOf(leader) },
        agents: scored,
      };
    },
  };
}
