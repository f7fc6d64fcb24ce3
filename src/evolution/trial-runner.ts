import type { Agent } from "../agents/agent.ts";
import type { Belief } from "../belief/belief.ts";
import type { Question } from "../tasks/question.ts";

/** An agent's raw, sealed belief on a graded question. A failed reply is the uniform belief. */
export interface Attempt {
  belief: Belief;
  answer: number;
  /** The question was open, and the agent's own answer was not right. */
  isUnproposed?: true;
  /** The question deals out evidence, and in a trial the agent had no other to share it with. */
  isAlone?: true;
  /** In a trial: its answer to an open question, and why it failed. */
  proposal?: string;
  failure?: string;
  /** A hash of what the model said, which ties a trial to the journal. */
  digest?: string;
}

/** An open question has two options here: the agent's own answer, and something else. A failed reply is all the latter. */
export function openAttempt(alone: Belief | undefined, isRight: boolean): Attempt {
  const belief = alone ?? [0, 1];
  return isRight ? { belief, answer: 0 } : { belief, answer: 1, isUnproposed: true };
}

/** What trials need of the driver that runs a swarm. */
export interface TrialRunner {
  /** A question that the swarm has learned from, if it can still be had. */
  question(id: string): Question | undefined;
  /** The answer to an open question that the swarm has learned from. */
  openKey(id: string): string | undefined;
  /** Has one agent answer graded questions alone. */
  ask(agent: Agent, questions: readonly Question[]): Promise<{ attempts: Attempt[]; calls: number }>;
  /** Where it is known: how many questions will be left to learn from after `later` more, and for a child seated then. */
  horizon(later: number): { toLearn: number; toAnswer: number } | undefined;
}
