import { range } from "../../base/numbers.ts";
import { type Generator, type Observable, sample } from "./scenario.ts";

const PARTS = ["fan", "pump", "lamp", "heater", "buzzer", "valve", "motor", "siren"];
const TRIALS = 4;
const FOLLOWS = 0.9;

function ways(count: number, chosen: number): number {
  return range(chosen).reduce((product, index) => (product * (count - index)) / (index + 1), 1);
}

/** A count of successes in the trials, given the chance of one in each state. */
function tally(sentence: (count: number) => string, chances: readonly number[]): Observable {
  return Object.fromEntries(
    range(TRIALS + 1).map((count) => [
      sentence(count),
      chances.map((chance) =>
        Number((ways(TRIALS, count) * chance ** count * (1 - chance) ** (TRIALS - count)).toFixed(12)),
      ),
    ]),
  );
}

/** Three causal models with one joint distribution. Only an intervention tells them apart (swarm paper, §11.2). */
export const causal: Generator = (random) => {
  const [first, second] = sample(PARTS, 2, random);
  const watching = (when: string): Observable =>
    tally(
      (count) => `Left alone ${when}, the two matched in ${count} of ${TRIALS} checks.`,
      [FOLLOWS, FOLLOWS, FOLLOWS],
    );
  const forcing = (cause: string, effect: string, chances: number[]): Observable =>
    tally((count) => `With the ${cause} forced on, the ${effect} was on in ${count} of ${TRIALS} trials.`, chances);
  return {
    question:
      `A machine's ${first} and ${second} are each on half of the time, and match ${100 * FOLLOWS}% of the time. ` +
      "Forcing one on affects the other only if it drives it. What links them?",
    options: [`the ${first} drives the ${second}`, `the ${second} drives the ${first}`, "a hidden timer drives both"],
    clues: ["on Monday", "on Tuesday", "on Wednesday"].map(watching),
    tool: {
      name: "experiment",
      description: `Watches the machine, or forces one part on, for ${TRIALS} trials.`,
      holders: [0],
      quota: 2,
      queries: {
        watch: watching("today"),
        [`force the ${first} on`]: forcing(first, second, [FOLLOWS, 0.5, 0.5]),
        [`force the ${second} on`]: forcing(second, first, [0.5, FOLLOWS, 0.5]),
      },
    },
  };
};
