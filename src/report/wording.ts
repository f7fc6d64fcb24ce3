// How figures are written, in the terminal and on the page alike.

import type { Score } from "../belief/scores.ts";

/** A mean over nothing shows as n/a. */
export function figure(value: number | null | undefined, digits = 3): string {
  return value === null || value === undefined ? "n/a" : value.toFixed(digits).replace(/^-(?=[0.]+$)/, "");
}

export function signed(value: number | null, digits = 3): string {
  const text = figure(value, digits);
  return Number(text) > 0 ? `+${text}` : text;
}

export function percent(share: number | null | undefined, digits = 1): string {
  return share === null || share === undefined ? "n/a" : `${(100 * share).toFixed(digits)}%`;
}

export function dollars(costUsd: number): string {
  return `$${costUsd.toFixed(costUsd > 0 && costUsd < 0.1 ? 4 : 2)}`;
}

/** For the price of one question, which can be a thousandth of a cent. */
export function smallDollars(costUsd: number): string {
  return `$${costUsd.toLocaleString("en-US", { maximumSignificantDigits: 3 })}`;
}

export function whole(count: number): string {
  return count.toLocaleString("en-US");
}

export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Joins the sentences that apply. */
export function prose(...sentences: (string | false | undefined)[]): string {
  return sentences.filter(Boolean).join(" ");
}

/** A verdict's sentence as a heading, and the figures behind it. */
export function headlined(sentence: string): [headline: string, finding: string] {
  const [headline, finding] = sentence.split(": ");
  return [headline, finding[0].toUpperCase() + finding.slice(1)];
}

const OPEN_UNANSWERED =
  "Each earns no accuracy, and is scored as an even split of its options or answers. An open question with no answer at all costs 10 bits.";

export function unansweredNote(run: {
  unanswered: number;
  graded: number;
  freeAnswer: number;
  answered: Score & { questions: number };
}): string | false {
  const { questions, logLoss, accuracy } = run.answered;
  return (
    run.unanswered > 0 &&
    prose(
      `No belief reached the pool on ${counted(run.unanswered, "question")}.`,
      questions < run.graded &&
        (run.freeAnswer > 0 ? OPEN_UNANSWERED : "The scores count each as the uniform belief, with no accuracy."),
      questions < run.graded &&
        questions > 0 &&
        `On the ${whole(questions)} that were answered, log-loss is ${figure(logLoss)} and accuracy ${percent(accuracy)}.`,
    )
  );
}

/** The steps from the leader's raw beliefs to the collective. */
export const STEPS = {
  calibration: "the leader, through a pool of its own",
  pooling: "every sealed belief, through the swarm's pool",
  discussion: "the later rounds",
};

/** Recorded and simulated agents cost nothing, but may have prices. */
export function wouldHaveCost(run: {
  agentKinds: readonly string[];
  priced?: { costUsd: number; costPerQuestion: number };
}): string | undefined {
  if (!run.priced || run.agentKinds.includes("live")) return undefined;
  const { costUsd, costPerQuestion } = run.priced;
  return `Those calls would have cost ${dollars(costUsd)}, or ${smallDollars(costPerQuestion)} a question.`;
}
