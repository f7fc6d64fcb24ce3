import type { Agent } from "../agents/agent.ts";
import type { Flips, Proposal } from "../agents/respondent.ts";
import type { Belief } from "../belief/belief.ts";
import type { BoardEvent, BoardRecord } from "../board/board.ts";
import type { EvolutionEvent } from "../evolution/population.ts";
import type { GovernanceEvent, GovernanceRecord } from "../governance/governor.ts";

/** One turn of one agent. It has a belief, or a failure, or neither where the agent chose to give none. */
export interface TurnRecord {
  agent: string;
  belief?: Belief;
  /** In the sealed round. */
  calibrated?: Belief;
  flips?: Flips;
  failure?: string;
  /** Absent where it is 1. */
  calls?: number;
  digest?: string;
}

/** All that the swarm made of one question. It is on the ledger before the oracle is asked. */
export interface BeliefEvent {
  type: "belief";
  question: string;
  topic?: string;
  /** For a free-answer question: who proposed what, and the options that came of it. */
  proposed?: { options: readonly string[]; by: ({ agent: string } & Proposal)[] };
  /** The sealed round comes first. */
  rounds: TurnRecord[][];
  /** How many living agents were not asked. */
  unasked: number;
  board?: BoardRecord;
  governance?: GovernanceRecord;
  collective: Belief;
  /** No belief reached the pool, so the collective belief is uniform. */
  unanswered?: true;
  calls: number;
}

/** With a holdout, the founders and then the evolved agents answer the held-out questions after the main phase. */
export type Phase = "main" | "founders" | "evolved";

export type LedgerEvent =
  | { type: "start"; seed: number; questions: number; taskHash: string; answerKey: string; promptsHash: string }
  | { type: "phase"; phase: Phase; agents: Agent[] }
  | BeliefEvent
  /** `revealed` says whether learners and levers get this answer. */
  | { type: "grade"; question: string; answer: number; logLoss: number; revealed: boolean }
  | EvolutionEvent
  | BoardEvent
  | GovernanceEvent
  /** The agents alive at the end of a phase. */
  | { type: "survivors"; agents: Agent[] }
  | { type: "end" };
