import type { Agent } from "../agents/agent.ts";
import type { Miss } from "./rewrite.ts";

/** What selection knows of one living agent. */
export interface Life {
  readonly agent: Agent;
  /** Its calibration at birth, from which its information gain is measured. */
  readonly bornWith: readonly number[];
  island: number;
  /** How many questions it has been rated on. */
  age: number;
  /** For how many of them in a row its rating has been below the lower threshold. */
  lowFor: number;
  /** The sum of its own margins: what it has won by answering, as against what recentring and diversity gave it. */
  earned: number;
  /** A running mean of its margins that starts from its parent's. Unlike a rating, a split does not halve it. */
  form: number;
  /** The running mean square of its margins in nats, and how many it rests on. Both start from its parent's. */
  meanSquare: number;
  experience: number;
  /** Its costliest misses, the worst first. */
  misses: Miss[];
}

export function newLife(agent: Agent, parent?: Life): Life {
  const { form = 0, meanSquare = 0, experience = 0 } = parent ?? {};
  const bornWith = agent.calibration;
  return { agent, bornWith, island: 0, age: 0, lowFor: 0, earned: 0, form, meanSquare, experience, misses: [] };
}
