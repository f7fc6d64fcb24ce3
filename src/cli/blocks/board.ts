import { sum } from "../../base/numbers.ts";
import type { Summary } from "../../report/summary.ts";
import { signed } from "../../report/wording.ts";
import { counted, figure } from "../text.ts";
import { paragraph } from "./layout.ts";

const NAMED = 3;

function discussionSentence({ breakdown: { discussion }, information: { rounds } }: Summary): string | false {
  if (rounds.length < 2) return false;
  const { estimate, high } = discussion;
  const [first, last] = [figure(rounds[0].logLoss), figure(rounds.at(-1)?.logLoss)];
  const agents = `Discussion took the average agent's log-loss from ${first} to ${last}`;
  return estimate === null || high === null
    ? `${agents}.`
    : `${agents}, and changed the collective's by ${signed(estimate)} ± ${figure(high - estimate)}.`;
}

/** What the later rounds changed, and what went wrong in them. */
export function boardBlock(summary: Summary): string {
  const { rounds, lockedIn } = summary.information;
  const { quotations, tools, deniedQueries, liars, withdrawals, restorations } = summary.board;
  const exactLogLoss = rounds.at(-1)?.exactLogLoss ?? null;
  const queries = sum(tools.map((use) => use.queries));
  const failed = sum(tools.map((use) => use.failed));
  return paragraph(
    discussionSentence(summary),
    exactLogLoss !== null && `The exact posterior of all the evidence scores ${figure(exactLogLoss)} bits.`,
    lockedIn.count > 0 && `The swarm locked onto a wrong answer on ${counted(lockedIn.count, "question")}.`,
    quotations.failed > 0 && `${counted(quotations.failed, "quotation")} failed the check.`,
    queries + deniedQueries > 0 && `${counted(queries, "tool call")} (${failed} failed), and ${deniedQueries} denied.`,
    withdrawals > 0 && `${counted(withdrawals, "acceptance")} withdrawn, and ${restorations} restored.`,
    liars.length > 0 &&
      `Right less often than chance: ${liars.slice(0, NAMED).join(", ")}${liars.length > NAMED ? ` and ${liars.length - NAMED} more` : ""}.`,
  );
}
