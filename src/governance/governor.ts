import type { Identity, Report } from "../agents/agent.ts";
import type { Prompts } from "../agents/prompts.ts";
import type { Notice } from "../agents/respondent.ts";
import type { Gate } from "../board/board.ts";
import type { Question } from "../tasks/question.ts";
import { createAccounts } from "./accounts.ts";
import { leversOf } from "./catalogue.ts";
import { createLabeller } from "./labels.ts";
import type { Lever } from "./lever.ts";
import { noticeOf } from "./notices.ts";
import { openGate, openSitting } from "./opening.ts";
import { type Court, type Ruling, rule } from "./ruling.ts";
import type { GovernanceSettings } from "./settings.ts";

export type { GovernanceEvent, GovernanceRecord, Ruling } from "./ruling.ts";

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

/** Labels every claim, and applies the levers that the settings turn on, and then a program's own. */
export function createGovernor(settings: GovernanceSettings, prompts: Prompts, own: readonly Lever[] = []): Governor {
  const court: Court = {
    levers: leversOf(settings, prompts, own),
    payoffs: settings.payoffs,
    accounts: createAccounts(),
    labeller: createLabeller(),
  };
  const isGoverned = court.levers.length > 0;
  return {
    convene(question, position, agents) {
      // With no lever and no board there is nothing to capture, which keeps large plain runs cheap.
      const sitting = openSitting(court, question.id, position, isGoverned || settings.rounds > 1 ? agents : []);
      return {
        seats: (agent) => sitting.seats.get(agent)?.unseatedBy === undefined,
        notice(agent) {
          const seat = sitting.seats.get(agent);
          return isGoverned && settings.notices === "on" && seat ? noticeOf(seat, court.levers, prompts) : undefined;
        },
        gate: openGate(sitting, court.labeller.weights),
        rule: (reports) => rule(court, sitting, reports),
      };
    },
    born: court.accounts.born,
  };
}
