import { clamp } from "../base/numbers.ts";
import { type Belief, topOption } from "../belief/belief.ts";
import type { Standing } from "./lever.ts";
import { EVEN_WITHIN } from "./payoffs.ts";

/** A belief, and all that a label may know of its author. */
export interface Offer {
  author: Pick<Standing, "record" | "failedChecks">;
  belief: Belief;
  sealed?: Belief;
}

export interface Observation {
  features: number[];
  dissents: boolean;
}

/** For a constant, the record, the others' support, the confidence, chance, the shift and the failed checks. */
const PRIOR_WEIGHTS = [0, 0.5, 0.7, 0.2, 0, 0, -0.5];
const PRIOR_VARIANCE = 0.25;
/** Added to each weight's variance with each answer, so that the fit follows a swarm that changes. */
const DRIFT = 1e-4;
const SIZE = PRIOR_WEIGHTS.length;

function logit(probability: number): number {
  const bounded = clamp(probability, 0.01, 0.99);
  return Math.log(bounded / (1 - bounded));
}

/** A good record counts for far more than a poor one, so that a hostile majority cannot vouch for itself. */
function credit({ record }: Offer["author"]): number {
  return (record * record) ** 2 + 1e-6;
}

/** What can be seen of each of one round's offers, without the answer. Linear in their number. */
export function observe(offers: readonly Offer[]): Observation[] {
  const optionCount = offers[0]?.belief.length ?? 0;
  const consensus = new Array<number>(optionCount).fill(0);
  let voices = 0;
  for (const { author, belief } of offers) {
    const voice = credit(author);
    voices += voice;
    for (let option = 0; option < optionCount; option++) consensus[option] += voice * belief[option];
  }
  const favourite = topOption(consensus);
  const even = 1 / optionCount + EVEN_WITHIN;

  return offers.map(({ author, belief, sealed = belief }) => {
    let [confidence, backing, chance, shift, top] = [0, 0, 0, 0, 0];
    for (let option = 0; option < optionCount; option++) {
      top = Math.max(top, belief[option]);
      shift += Math.abs(belief[option] - sealed[option]) / 2;
      if (belief[option] < even) continue;
      confidence += belief[option];
      backing += consensus[option];
      chance += 1 / optionCount;
    }
    // An even belief backs nothing, and is never labelled. It is taken as a toss of a coin.
    if (chance === 0) return { features: new Array<number>(SIZE).fill(0), dissents: false };
    const own = credit(author);
    const support = offers.length > 1 ? (backing - own * confidence) / (voices - own) : 0.5;
    const failed = Math.min(author.failedChecks, 3);
    return {
      features: [1, logit(author.record), logit(support), logit(confidence), logit(chance), shift, failed],
      dissents: belief[favourite] < top,
    };
  });
}

function probabilityOf(weights: readonly number[], features: readonly number[]): number {
  let score = 0;
  for (let index = 0; index < SIZE; index++) score += weights[index] * features[index];
  return 1 / (1 + Math.exp(-score));
}

/** To three decimals, so that the ledger is short and holds just what the levers saw. */
export function softLabel(weights: readonly number[], features: readonly number[]): number {
  return Math.round(1000 * probabilityOf(weights, features)) / 1000;
}

export interface Labeller {
  /** As fitted so far. Learning replaces this array, and never changes it. */
  weights: readonly number[];
  /** Takes the claims on one question, each with its realised label. */
  learn(examples: readonly { features: readonly number[]; realised: number }[]): void;
}

/** Claims on one question err together, so however many they are, they count as this many at most. */
const EXAMPLES_PER_QUESTION = 4;

/** Logistic regression with a Gaussian posterior, and one Laplace update for each claim. */
export function createLabeller(): Labeller {
  const covariance = new Float64Array(SIZE * SIZE);
  const gain = new Float64Array(SIZE);
  function widen(variance: number): void {
    for (let at = 0; at < covariance.length; at += SIZE + 1) {
      covariance[at] = Math.min(PRIOR_VARIANCE, covariance[at] + variance);
    }
  }
  widen(PRIOR_VARIANCE);

  const labeller: Labeller = {
    weights: PRIOR_WEIGHTS,
    learn(examples) {
      const weights = [...labeller.weights];
      const worth = Math.min(1, EXAMPLES_PER_QUESTION / examples.length);
      widen(DRIFT);
      for (const { features, realised } of examples) {
        let variance = 0;
        for (let row = 0; row < SIZE; row++) {
          let total = 0;
          for (let column = 0; column < SIZE; column++) total += covariance[row * SIZE + column] * features[column];
          gain[row] = total;
          variance += total * features[row];
        }
        const predicted = probabilityOf(weights, features);
        const curvature = worth * predicted * (1 - predicted);
        const damping = 1 / (1 + curvature * variance);
        for (let row = 0; row < SIZE; row++) {
          weights[row] += worth * (realised - predicted) * damping * gain[row];
          const shrink = curvature * damping * gain[row];
          for (let column = 0; column < SIZE; column++) covariance[row * SIZE + column] -= shrink * gain[column];
        }
      }
      labeller.weights = weights;
    },
  };
  return labeller;
}
