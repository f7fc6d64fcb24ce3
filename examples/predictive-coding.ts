/**
 * A respondent of your own: the predictive-coding agent of Quantitative Promise Theory, Example 9. It judges the size
 * of a thing from readings of its light, which goes as the square of its size.
 *
 *     npx tsx examples/predictive-coding.ts
 */
import { type Respondent, run } from "credence-swarm";

const PRIOR_MEAN = 3;
const SIZES = [1, 1.5, 2, 2.5, 3];

/** Descends the free energy, with both variances 1, until the errors of prior and prediction balance. */
function settle(signals: readonly number[]): number {
  let size = PRIOR_MEAN;
  for (let step = 0; step < 2000; step++) {
    const predictionError = signals.reduce((total, signal) => total + signal - size ** 2, 0);
    size += (0.01 / (1 + signals.length)) * (PRIOR_MEAN - size + predictionError * 2 * size);
  }
  return size;
}

const predictiveCoder: Respondent = {
  respond(_agent, { question, board }) {
    // Its own readings, and those that the board has checked and passed on.
    const facts = [...board.evidence, ...board.testimony.map(({ text }) => text)];
    const signals = facts.map((fact) => Number(fact.split(" ").at(-1)));
    const size = settle(signals);
    const precision = 1 + signals.length * (2 * size) ** 2;
    const weights = question.options.map((option) => Math.exp((-precision * (Number(option) - size) ** 2) / 2));
    const total = weights.reduce((sum, weight) => sum + weight);
    return { kind: "report", belief: weights.map((weight) => weight / total), calls: 1 };
  },
};

const task = SIZES.map((size, answer) => ({
  id: `size-${size}`,
  question: "How large is it?",
  options: SIZES.map(String),
  answer,
  evidence: [-1.2, 0.3, 0.9].map((noise, eye) => [`Eye ${eye + 1} reads ${(size ** 2 + noise).toFixed(2)}`]),
}));

const { summary } = await run({
  task,
  settings: { models: ["own:coder"], agents: 3, pool: "mean", evolution: "off" },
  own: { respondents: { "own:coder": predictiveCoder } },
});

console.log(`A signal of 2 settles at ${settle([2]).toFixed(4)}.`);
for (const { round, logLoss } of summary.information.rounds)
  console.log(`Round ${round}: ${logLoss?.toFixed(3)} bits.`);
