import { z } from "zod";
import { lookUp } from "../base/collections.ts";
import { sum } from "../base/numbers.ts";
import type { Random } from "../base/random.ts";
import { type Belief, normalize, softmax } from "../belief/belief.ts";

const probabilities = z.array(z.number().min(0).max(1));

/**
 * The rules of a question, as numbers. It lists every sentence that could have been observed and not only those that
 * were, so it tells nothing of the answer. Given the state, sentences are independent.
 */
export const worldSchema = z.strictObject({
  /** The option that each hidden state makes right. */
  options: z.array(z.int().min(0)).min(1),
  /** The probability of each state. */
  prior: probabilities,
  /** For each sentence, its probability in each state. */
  likelihoods: z.record(z.string(), probabilities),
});

export type World = z.output<typeof worldSchema>;

/** An index, drawn with these probabilities. */
export function drawIndex(chances: readonly number[], random: Random): number {
  let left = random();
  for (const [index, chance] of chances.entries()) {
    left -= chance;
    if (left < 0) return index;
  }
  return chances.findLastIndex((chance) => chance > 0);
}

/** The posterior over states. A sentence counts once, and one that the world does not know counts for nothing. */
export function statesGiven(world: World, sentences: Iterable<string>): number[] {
  const logs = world.prior.map(Math.log);
  for (const sentence of new Set(sentences)) {
    lookUp(world.likelihoods, sentence)?.forEach((likelihood, state) => {
      logs[state] += Math.log(likelihood);
    });
  }
  return logs.some(Number.isFinite) ? softmax(logs) : normalize(world.prior);
}

/** Adds up the weights of the states behind each option. */
export function overOptions(world: World, states: readonly number[], optionCount: number): number[] {
  const totals = new Array<number>(optionCount).fill(0);
  states.forEach((weight, state) => {
    totals[world.options[state]] += weight;
  });
  return totals;
}

export function posterior(world: World, sentences: Iterable<string>, optionCount: number): Belief {
  return overOptions(world, statesGiven(world, sentences), optionCount);
}

/** In bits: the mutual information between the right option and which of a query's outcomes comes (Geometry, G2). */
export function expectedInformation(
  world: World,
  states: readonly number[],
  outcomes: readonly string[],
  optionCount: number,
): number {
  const before = overOptions(world, states, optionCount);
  let bits = 0;
  for (const outcome of outcomes) {
    const likelihood = lookUp(world.likelihoods, outcome) ?? [];
    const weights = likelihood.map((probability, state) => probability * states[state]);
    const chance = sum(weights);
    overOptions(world, weights, optionCount).forEach((joint, option) => {
      if (joint > 0) bits += joint * Math.log2(joint / (chance * before[option]));
    });
  }
  return bits;
}
