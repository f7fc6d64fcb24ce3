import { addToTally, emptyTally, logLoss, type Score, scoreOf } from "../belief/scores.ts";
import { type Interval, pairedDifference } from "./intervals.ts";
import type { Section } from "./section.ts";

export interface Holdout {
  /** The held-out questions that both sides have answered, and that were graded. */
  questions: number;
  founders: Score;
  evolved: Score;
  /** The evolved agents less the founders, in bits. Below 0, evolution paid. */
  difference: { logLoss: Interval };
  /** The evolved agents that took part. */
  agents: string[];
}

/** Gives nothing for a run without a holdout, or one that has not reached the evolved agents' turn. */
export function holdoutSection(): Section<Holdout | undefined> {
  const [founders, evolved] = [emptyTally(), emptyTally()];
  const controls = new Map<string, { belief: readonly number[]; answer: number; answerable: boolean }>();
  const differences: number[] = [];
  let agents: string[] | undefined;
  return {
    control({ question, collective, answer, answerable }) {
      if (answer !== undefined) controls.set(question, { belief: collective, answer, answerable });
    },
    question({ question, collective, answer, answerable }) {
      const control = controls.get(question);
      if (!control || answer === undefined) return;
      addToTally(founders, control.belief, control.answer, control.answerable);
      addToTally(evolved, collective, answer, answerable);
      differences.push(logLoss(collective, answer) - logLoss(control.belief, control.answer));
    },
    event(event) {
      if (event.type === "phase" && event.phase === "evolved") agents = event.agents.map(({ id }) => id);
    },
    finish: () =>
      agents && {
        questions: differences.length,
        founders: scoreOf(founders),
        evolved: scoreOf(evolved),
        difference: { logLoss: pairedDifference(differences) },
        agents,
      },
  };
}
