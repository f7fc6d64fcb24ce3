import { lookUp } from "../../base/collections.ts";
import { UserError } from "../../base/errors.ts";
import { UNSTATED_CONFIDENCE } from "../../belief/open.ts";
import { recordedAnswerIn } from "../../grading/final-answer.ts";
import { type Calls, costsOf, sealedCalls } from "../../pool/prices.ts";
import type { CallPrice } from "../../pool/settings.ts";
import type { Outcome } from "../../report/section.ts";
import { readManifest } from "../../store/folder.ts";
import { candidatesOf } from "../../swarm/events.ts";
import type { TaskRow } from "../../tasks/task.ts";
import { collected, rowsIn, turnsOf } from "./replies.ts";

/** A reply that reads back as this answer and this confidence. */
function replyOf(answer: string, confidence: number): string {
  const isPlain = !answer.includes("\n") && recordedAnswerIn(answer) === answer;
  const marked = isPlain
    ? answer
    : answer.includes("\n")
      ? `<answer>\n\`\`\`\n${answer}\n\`\`\`\n</answer>`
      : `<answer>${answer}</answer>`;
  return confidence === UNSTATED_CONFIDENCE
    ? marked
    : `${marked}\nConfidence: ${Number((100 * confidence).toFixed(6))}%`;
}

/** The marks go with the replies, so that a replay needs neither a judge nor a program's own grader. */
function openPanelRow(outcome: Outcome, row?: TaskRow): TaskRow {
  const turns = turnsOf(outcome).filter(({ round, prediction }) => round === 1 && prediction);
  const replies = turns.map(({ agent, prediction = "", confidence = 0 }) => [agent, replyOf(prediction, confidence)]);
  const marks = outcome.right && Object.fromEntries(turns.map(({ agent, correct }) => [agent, correct === true]));
  const { question: id, topic } = outcome;
  return { id, answer: row?.answer, aliases: row?.aliases, topic, replies: Object.fromEntries(replies), marks };
}

function choicePanelRow(outcome: Outcome, row: TaskRow | undefined, detail: boolean): TaskRow {
  const rounds = outcome.rounds.map((turns) =>
    Object.fromEntries(turns.flatMap(({ agent, belief }) => (belief ? [[agent, belief]] : []))),
  );
  const { question: id, topic, answer } = outcome;
  return { id, options: row?.options, answer, topic, ...(detail ? { rounds } : { beliefs: rounds[0] }) };
}

/** A live run's ledger counts tokens. A recorded agent has no model to look a price up for, so the dollars go with them. */
function pricedUsage(calls: Calls, priceOf: (agent: string) => CallPrice | undefined): TaskRow["usage"] {
  if (!calls.usage) return undefined;
  const costs = costsOf(calls, priceOf);
  const counted = Object.entries(calls.usage).filter(([, used]) => Object.keys(used).length > 0);
  return Object.fromEntries(
    counted.map(([agent, used]) => [agent, { ...used, costUsd: costs.get(agent) ?? used.costUsd }]),
  );
}

/** A task that replays a run's sealed beliefs, or with `detail` all its rounds. */
export function panelRows(dir: string, detail: boolean): AsyncGenerator<TaskRow> {
  const [rows, { settings }] = [rowsIn(dir), readManifest(dir)];
  if (detail && settings.rounds === 1)
    throw new UserError("This run has one round, which a panel holds already. Leave out --detail.");
  if (detail && [...rows.values()].some(({ options }) => !options))
    throw new UserError("A panel holds only the sealed answers to open questions. Leave out --detail.");
  const prices = new Map<string, CallPrice | undefined>();
  return collected(dir, (ready) => ({
    question(outcome) {
      if (!outcome.rounds[0].some(({ belief }) => belief)) return;
      const row = rows.get(outcome.question);
      ready.push({
        ...(candidatesOf(outcome) ? openPanelRow(outcome, row) : choicePanelRow(outcome, row, detail)),
        usage: pricedUsage(detail ? outcome : sealedCalls(outcome), (agent) => prices.get(agent)),
      });
    },
    event(event) {
      const agents = event.type === "phase" ? event.agents : event.type === "birth" ? [event.agent] : [];
      for (const { id, model } of agents) prices.set(id, lookUp(settings.callPrices, model));
    },
  }));
}
