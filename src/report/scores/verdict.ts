import type { Interval } from "../intervals.ts";

/** Whether the swarm earned its cost, against the calibrated leader. */
export interface Verdict {
  result: "better" | "worse" | "unclear" | "unknown";
  sentence: string;
}

/** Log-losses have long tails, so an interval on fewer questions than this is not to be trusted. */
const FEWEST_QUESTIONS = 20;

/** `difference` is the collective's log-loss less the leader's. */
export function verdictOf({ estimate, low, high }: Interval, graded: number, callsPerQuestion: number): Verdict {
  if (graded < FEWEST_QUESTIONS) {
    const sentence = `It takes ${FEWEST_QUESTIONS} graded questions to say whether the swarm earned its cost.`;
    return { result: "unknown", sentence };
  }
  if (estimate === null || low === null || high === null) {
    const sentence = "To judge whether the swarm earned its cost, every agent must be heard: run it with ask=all.";
    return { result: "unknown", sentence };
  }
  const sign = estimate < 0 ? -1 : 1;
  const [gap, from, to] = (sign < 0 ? [-estimate, -high, -low] : [estimate, low, high]).map((bits) => bits.toFixed(3));
  const finding =
    `its log-loss was ${gap} bits ${sign < 0 ? "below" : "above"} the calibrated leader's ` +
    `(95% interval ${from} to ${to}), at ${callsPerQuestion.toFixed(1)} calls a question against 1.`;
  if (high < 0) return { result: "better", sentence: `The swarm earned its cost: ${finding}` };
  if (low > 0) return { result: "worse", sentence: `The swarm did not earn its cost: ${finding}` };
  return { result: "unclear", sentence: `This run does not show that the swarm earned its cost: ${finding}` };
}
