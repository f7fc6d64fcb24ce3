import type { Agent, Identity } from "../agents/agent.ts";
import type { Belief } from "../belief/belief.ts";
import type { Question } from "../tasks/question.ts";

/** One agent's say in the pool. */
export interface Voice {
  agent: Agent;
  /** Its raw belief in the last round. */
  belief: Belief;
  calibrated: Belief;
  /** Its raw belief before it saw any other agent. Absent where that reply failed. */
  sealed?: Belief;
  /** Above 0. It is 1 unless a lever has changed it. */
  weight: number;
}

export interface Forecast {
  belief: Belief;
  /** Called at most once, when the answer is revealed. That may be many questions later. */
  learn?(answer: number): void;
}

/** Given the sealed beliefs so far, names the agents to ask next. None ends the round. */
export type Asker = (heard: ReadonlyMap<string, Belief | undefined>) => readonly Identity[];

/** Turns the agents' beliefs into the collective belief. */
export interface Pool {
  /** There is at least one voice. */
  combine(voices: readonly Voice[], question: Question): Forecast;
  /** Without it, everyone is asked. An asker reads nothing that has been learned since it was made. */
  asker?(candidates: readonly Identity[], question: Question): Asker;
  born?(child: Identity): void;
  /** A dead agent's voice may still arrive, for a question that it was asked in life. */
  died?(agent: string): void;
}
