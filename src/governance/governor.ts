import type { Identity, Report } from "../agents/agent.ts";
import type { Notice } from "../agents/respondent.ts";
import type { Gate } from "../board/board.ts";
import type { Question } from "../tasks/question.ts";

/** What the ledger keeps of governance on one question. */
export type GovernanceRecord = undefined;

export type GovernanceEvent = never;

export interface Ruling {
  /** For each report, its weight in the pool. 0 leaves it out. */
  weights: readonly number[];
  record?: GovernanceRecord;
  /** Sanctions that follow from the reports alone. */
  events: GovernanceEvent[];
  /** Called at most once, when the answer is revealed. That may be many questions later. */
  learn(answer: number): GovernanceEvent[];
}

/** Governance of one question. `seats`, `notice` and `gate` decide calls, so they read nothing learned since it began. */
export interface Hearing {
  seats(agent: string): boolean;
  notice(agent: string): Notice | undefined;
  gate: Gate;
  /** Called in question order, with the state of that moment. */
  rule(reports: readonly Report[]): Ruling;
}

export interface Governor {
  convene(question: Question, position: number, agents: readonly Identity[]): Hearing;
  born?(child: Identity): void;
  died?(agent: string): void;
}

/** Everyone is asked, heard and pooled. */
export function createGovernor(): Governor {
  return {
    convene: () => ({
      seats: () => true,
      notice: () => undefined,
      gate: (offered) => offered.map(() => true),
      rule: (reports) => ({ weights: reports.map(() => 1), events: [], learn: () => [] }),
    }),
  };
}
