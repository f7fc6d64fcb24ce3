import { sum } from "../base/numbers.ts";
import type { Belief } from "../belief/belief.ts";
import { featuresOf, type Testimony } from "./features.ts";
import { createLearner, type Learner } from "./learner.ts";
import { wary } from "./temperaments.ts";

/** Agents are asked in steps, to 1, 2, 3, 4, 6, 9, 13... beliefs, so that a question waits on few calls in a row. */
export function stepAfter(heard: number): number {
  let size = 1;
  while (size <= heard) size = Math.max(size + 1, Math.floor(1.5 * size));
  return size;
}

/** The bits that one more call is expected to gain, given one or more sealed beliefs. */
export type Appraiser = (heard: readonly Testimony[]) => number;

/** Learns the value of information (Geometry, G3) from the sealed beliefs, whichever pool has the last word. */
export interface Scout extends Pick<Learner, "born" | "died"> {
  /** It reads nothing that is learned later. */
  appraiser(agents: readonly string[]): Appraiser;
  /** The beliefs are in the order asked. */
  learn(heard: readonly Testimony[], answer: number): void;
}

/** The chance that two draws from a belief differ. */
function doubtOf(belief: Belief): number {
  return 1 - sum(belief.map((probability) => probability ** 2));
}

function bitsGained(before: Belief, after: Belief): number {
  return sum(after.map((probability, option) => probability * Math.log2(probability / before[option])));
}

/** What the calls of one step have gained, and the doubt that they started from. */
interface Yield {
  bits: number;
  doubt: number;
}

/** At first, the call after the mth is expected to gain 0.3 / m bits for each unit of doubt. */
function priorYield(step: number): Yield {
  return { bits: 0.9 / Math.max(1, step - 1), doubt: 3 };
}

/** Most questions are settled by a few agents, however large the swarm. */
const USUAL_SIZE = 4;
const MEMORY = 0.995;

export function createScout(): Scout {
  const learner = createLearner(wary(USUAL_SIZE));
  const yields = new Map<number, Yield>();
  return {
    appraiser(agents) {
      const predict = learner.frozen(agents);
      const known = new Map(yields);
      return (heard) => {
        const step = stepAfter(heard.length);
        const { bits, doubt } = known.get(step) ?? priorYield(step);
        return (bits / doubt) * doubtOf(predict(featuresOf(heard)));
      };
    },
    learn(heard, answer) {
      const sizes = [1];
      for (let size = 1; size < heard.length; sizes.push(size)) size = Math.min(stepAfter(size), heard.length);
      const stages = sizes.map((size) => featuresOf(heard.slice(0, size)));
      const beliefs = stages.map((features) => learner.predict(features));
      sizes.slice(0, -1).forEach((size, stage) => {
        const step = stepAfter(size);
        const { bits, doubt } = yields.get(step) ?? priorYield(step);
        yields.set(step, {
          bits: MEMORY * bits + bitsGained(beliefs[stage], beliefs[stage + 1]) / (sizes[stage + 1] - size),
          doubt: MEMORY * doubt + doubtOf(beliefs[stage]),
        });
      });
      for (const features of stages) learner.learn(features, answer);
    },
    born: learner.born,
    died: learner.died,
  };
}
