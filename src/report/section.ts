import { credit, type Truth } from "../belief/scores.ts";
import { type BeliefEvent, type Grade, type LedgerEvent, type Phase, rightOf } from "../swarm/events.ts";

/** One question as the ledger tells it. It has no part of a grade where its answer is not known yet. */
export interface Outcome extends BeliefEvent, Partial<Omit<Grade, "logLoss">> {
  phase: Phase;
  /** Whether learners and levers got the answer. */
  revealed: boolean;
  /** The answer came after the run. */
  isLate: boolean;
  /** Where `learn` or `serve` brought it: how many more questions had been answered by then. */
  taughtAfter?: number;
}

/** What a question's beliefs are scored against, if it has been graded. */
export function truthOf({ right, answer }: Pick<Outcome, "right" | "answer">): Truth | undefined {
  return right ?? answer;
}

/** The accuracy that the collective earns. The uniform belief of a question that nobody answered earns none. */
export function accuracyOf({ collective, unanswered }: BeliefEvent, truth: Truth): number {
  return unanswered ? 0 : credit(collective, truth);
}

/** One part of a report, built in one pass over the ledger, so that a long run need not fit in memory. */
export interface Section<Result> {
  /** Each of the task's questions once, in the order graded. */
  question?(outcome: Outcome): void;
  /** The founders' second look at the held-out questions. */
  control?(outcome: Outcome): void;
  /** Every event but beliefs and grades, after the question that it followed. */
  event?(event: LedgerEvent, phase: Phase): void;
  /** Before all else, the questions and events that the swarm of a run made with `from` has learned from. */
  past?: Pick<Section<unknown>, "question" | "event">;
  finish(): Result;
}

/** Finds the answer to a question that had none when it was asked. */
export type LateAnswers = (event: BeliefEvent) => (Omit<Grade, "logLoss"> & Pick<Outcome, "taughtAfter">) | undefined;

export interface Reader<Result> {
  add(event: LedgerEvent): void;
  finish(): Result;
}

/** Pairs each belief with its grade, and hands the ledger to a section. */
export function readerFor<Result>(section: Section<Result>, lateAnswers?: LateAnswers): Reader<Result> {
  let phase: Phase = "main";
  let waiting: BeliefEvent | undefined;

  function settle(grade?: Grade & { revealed: boolean }): void {
    if (!waiting) return;
    const late = grade ? undefined : lateAnswers?.(waiting);
    const known = grade ?? late;
    const { answer, grader, doubtful } = known ?? {};
    const right = known && rightOf(waiting, known);
    const marking = { answer, right, grader, doubtful, taughtAfter: late?.taughtAfter };
    // With a spread first, Node 20 leaves a new hidden class in its old heap for every question.
    const outcome = { phase, revealed: grade?.revealed ?? false, isLate: !grade, ...waiting, ...marking };
    waiting = undefined;
    if (phase === "founders") section.control?.(outcome);
    else section.question?.(outcome);
  }

  return {
    add(event) {
      settle(event.type === "grade" && !event.key ? event : undefined);
      if (event.type === "phase") phase = event.phase;
      if (event.type === "belief") waiting = event;
      else if (event.type !== "grade") section.event?.(event, phase);
      // After its run, it is the trained swarm that lives on.
      if (event.type === "end") phase = "main";
    },
    finish() {
      settle();
      return section.finish();
    },
  };
}

/** Several sections as one, each result under its own name. */
export function combined<Results extends object>(
  sections: { [Name in keyof Results]: Section<Results[Name]> },
): Section<Results> {
  const named = Object.entries<Section<unknown>>(sections);
  return {
    question(outcome) {
      for (const [, section] of named) section.question?.(outcome);
    },
    control(outcome) {
      for (const [, section] of named) section.control?.(outcome);
    },
    event(event, phase) {
      for (const [, section] of named) section.event?.(event, phase);
    },
    past: {
      question(outcome) {
        for (const [, { past }] of named) past?.question?.(outcome);
      },
      event(event, phase) {
        for (const [, { past }] of named) past?.event?.(event, phase);
      },
    },
    finish: () => Object.fromEntries(named.map(([name, section]) => [name, section.finish()])) as Results,
  };
}
