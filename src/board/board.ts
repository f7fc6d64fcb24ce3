import type { Belief } from "../belief/belief.ts";

/** What an agent wants to say, beside its belief. */
export interface Draft {
  argument?: string;
}

/** One agent's turn, as the board takes it. */
export interface Contribution {
  agent: string;
  belief?: Belief;
  draft?: Draft;
}

/** The board names the author, so that no post can pose as another's. */
export interface Post {
  author: string;
  round: number;
  belief?: Belief;
  argument?: string;
}

/** All that one agent may see of the board. */
export interface Reading {
  /** Its own private facts. */
  evidence: readonly string[];
  posts: readonly Post[];
}

/** Says which of one round's posts reach the board. */
export type Gate = (offered: readonly Post[]) => readonly boolean[];

/** What the ledger keeps of one question's board. */
export interface BoardRecord {
  posts: Post[];
}

export type BoardEvent = never;

/** One question's posts. It reads nothing that has been learned since it was opened. */
export interface Board {
  read(agent: string): Reading;
  /** Takes one round's turns. It is not called after the last round, which nobody would read. */
  post(round: number, contributions: readonly Contribution[]): Promise<void>;
  /** Whether further rounds can be skipped. */
  isSettled(): boolean;
  record(): BoardRecord | undefined;
  learn(answer: number): BoardEvent[];
}
