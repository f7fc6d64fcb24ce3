import type { Identity } from "../agents/agent.ts";
import { entryOf } from "../base/collections.ts";
import { brier, logLoss } from "../belief/scores.ts";
import { type Interval, pairedDifference, shareInterval } from "../report/intervals.ts";
import { accuracyOf, type Section, truthOf } from "../report/section.ts";

/** What a page draws that a summary does not hold. */
export interface Traces {
  /** Of the collective's scores. */
  intervals: Record<"logLoss" | "brier" | "accuracy", Interval>;
  /** Over the graded questions. Proposals count with the sealed round. */
  callsByRound: number[];
  sealedTurns: number;
  /** Each agent's rating after so many questions. Empty where there are too many agents to tell apart. */
  ratings: Map<string, [at: number, rating: number][]>;
  /** How many questions the main phase had. */
  span: number;
  /** The children that were tried, by id. */
  tried: Map<string, Pick<Identity, "model" | "traits">>;
}

const MOMENTS = 150;
const MOST_TRACED = 60;

export function tracesSection(questions: number, agents: number): Section<Traces> {
  const scores = { logLoss: [] as number[], brier: [] as number[], accuracy: [] as number[] };
  const traces: Omit<Traces, "intervals"> = {
    callsByRound: [],
    sealedTurns: 0,
    ratings: new Map(),
    span: 0,
    tried: new Map(),
  };
  let nextMoment = 0;
  let latest: { agents: string[]; ratings: number[] } | undefined;

  function trace(): void {
    latest?.agents.forEach((id, place) => {
      entryOf(traces.ratings, id, () => []).push([traces.span, Number(latest?.ratings[place])]);
    });
    [latest, nextMoment] = [undefined, traces.span + questions / MOMENTS];
  }

  return {
    question(outcome) {
      const { collective, rounds, phase, proposed } = outcome;
      const answer = truthOf(outcome);
      if (phase === "main") traces.span += 1;
      if (answer === undefined) return;
      scores.logLoss.push(logLoss(collective, answer));
      scores.brier.push(brier(collective, answer));
      scores.accuracy.push(accuracyOf(outcome, answer));
      traces.sealedTurns += rounds[0].length;
      rounds.forEach((turns, round) => {
        traces.callsByRound[round] ??= 0;
        for (const { calls = 1 } of turns) traces.callsByRound[round] += calls;
      });
      for (const { calls } of proposed?.by ?? []) traces.callsByRound[0] += calls;
    },
    event(event, phase) {
      if (event.type === "child")
        traces.tried.set(event.agent.id, { model: event.agent.model, traits: event.agent.traits });
      if (event.type !== "ratings" || phase !== "main" || agents > MOST_TRACED) return;
      latest = event;
      if (traces.span >= nextMoment) trace();
    },
    finish() {
      trace();
      const [logLoss, brier] = [scores.logLoss, scores.brier].map((values) => pairedDifference(values));
      return { ...traces, intervals: { logLoss, brier, accuracy: shareInterval(scores.accuracy) } };
    },
  };
}
