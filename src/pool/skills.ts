import type { Identity } from "../agents/agent.ts";
import { entryOf } from "../base/collections.ts";

interface Skill {
  /** By how much the agent's log-loss is below a founder's average. */
  bits: number;
  /** How many comparisons that rests on. */
  evidence: number;
}

/** Ranks agents that answer different questions, by comparing each only with those that answered the same one. */
export interface Skills {
  /** In bits: its skill, plus this many standard errors. */
  bound(agent: string, errors: number): number;
  learn(agents: readonly string[], losses: readonly number[]): void;
  born(child: Identity): void;
}

/** Where an agent starts, which for a child is its parent's skill, counts as this many comparisons. */
const PRIOR_EVIDENCE = 5;
/** About how much one comparison varies, in bits. */
const SPREAD = 1;

/** Where every agent answers every question, the order of the skills is that of the total log-losses. */
export function createSkills(): Skills {
  const skills = new Map<string, Skill>();
  const newcomer = (): Skill => ({ bits: 0, evidence: PRIOR_EVIDENCE });
  const of = (agent: string): Skill => entryOf(skills, agent, newcomer);
  return {
    bound(agent, errors) {
      const { bits, evidence } = of(agent);
      return bits + (errors * SPREAD) / Math.sqrt(evidence);
    },
    learn(agents, losses) {
      const compared = agents.map(of);
      let difficulty = 0;
      compared.forEach(({ bits }, index) => {
        difficulty += (losses[index] + bits) / agents.length;
      });
      compared.forEach((skill, index) => {
        skill.evidence += 1 - 1 / agents.length;
        skill.bits += (difficulty - losses[index] - skill.bits) / skill.evidence;
      });
    },
    born: ({ id, parents }) => skills.set(id, { bits: of(parents[0]).bits, evidence: PRIOR_EVIDENCE }),
  };
}
