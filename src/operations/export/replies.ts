import { type Belief, topOption } from "../../belief/belief.ts";
import { predictionOf } from "../../belief/open.ts";
import type { Attempt } from "../../evolution/trial-runner.ts";
import { folderReader } from "../../report/read.ts";
import type { Outcome, Section } from "../../report/section.ts";
import { filesOf } from "../../store/folder.ts";
import { readAllRows } from "../../store/history.ts";
import { readLedger } from "../../store/ledger.ts";
import { candidatesOf, openOptionsOf } from "../../swarm/events.ts";
import type { TaskRow } from "../../tasks/task.ts";

type Replies = Pick<Outcome, "question" | "rounds" | "answer" | "right" | "candidates" | "proposed">;

/** What a section collects from a run's ledger, as it comes. */
export async function* collected<Item>(
  dir: string,
  into: (ready: Item[]) => Omit<Section<void>, "finish">,
): AsyncGenerator<Item> {
  const ready: Item[] = [];
  const reader = folderReader(dir, { ...into(ready), finish() {} });
  for await (const entry of readLedger(filesOf(dir).ledger)) {
    reader.add(entry);
    yield* ready.splice(0);
  }
  reader.finish();
  yield* ready;
}

export function outcomesOf(dir: string): AsyncGenerator<Outcome> {
  return collected(dir, (ready) => ({ question: (outcome) => ready.push(outcome) }));
}

export function rowsIn(dir: string): Map<string, TaskRow> {
  return new Map(readAllRows(dir).map((row) => [row.id, row]));
}

/** The option or candidate that a belief picked. With no pick there is no prediction, and that is not correct. */
export function predicted(outcome: Replies, row: TaskRow | undefined, belief?: Belief, place?: number) {
  const { answer, right = [answer] } = outcome;
  const isPicked = belief !== undefined && place !== undefined;
  return {
    prediction: isPicked ? (openOptionsOf(outcome) ?? row?.options)?.[place] : undefined,
    confidence: isPicked ? belief[place] : undefined,
    correct: answer === undefined ? undefined : isPicked && right.includes(place),
  };
}

export function turnsOf(outcome: Replies, row?: TaskRow, firstRound = 1) {
  const { question: id, rounds, answer } = outcome;
  const pick = candidatesOf(outcome) ? predictionOf : topOption;
  return rounds.flatMap((turns, index) =>
    turns.map(({ agent, belief, calibrated, failure, answer: written }) => ({
      id,
      agent,
      round: index + firstRound,
      belief,
      calibrated,
      failure,
      answer,
      ...predicted(outcome, row, belief, belief && pick(belief)),
      ...(written && { prediction: written }),
    })),
  );
}

function trialReply(question: string, agent: string, attempt: Attempt): Replies {
  const { belief, answer, proposal, failure } = attempt;
  const open = proposal !== undefined && { candidates: [proposal], right: answer === 0 ? [0] : [] };
  return { question, rounds: [[{ agent, belief: failure ? undefined : belief, failure }]], answer, ...open };
}

/** Every reply in the ledger's order. Those of trials are round 0. */
export function detailsOf(dir: string, rows: Map<string, TaskRow>): AsyncGenerator<ReturnType<typeof turnsOf>[number]> {
  const parents = new Map<string, string>();
  return collected(dir, (ready) => ({
    question: (outcome) => ready.push(...turnsOf(outcome, rows.get(outcome.question))),
    event(event) {
      if (event.type === "child") parents.set(event.agent.id, event.agent.parents[0]);
      if (event.type !== "trial") return;
      for (const { question, child, parent } of event.replies) {
        const replies = [trialReply(question, event.agent, child)];
        if (parent) replies.push(trialReply(question, parents.get(event.agent) as string, parent));
        ready.push(...replies.flatMap((reply) => turnsOf(reply, rows.get(question), 0)));
      }
    },
  }));
}
