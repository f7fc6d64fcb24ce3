import type { Agent } from "../agents/agent.ts";
import { childTraits } from "../agents/noisy.ts";
import { normalStream, pick, type Random, randomStream } from "../base/random.ts";
import { normalize } from "../belief/belief.ts";

/** The paper's λ: each of two children starts with less than half of its parent's rating. */
const INHERITED_RATING = 0.48;
const CALIBRATION_NOISE = 0.3;

function sentences(text: string): string[] {
  return text.split(/(?<=[.!?])\s+/);
}

/** Swaps one sentence of a prior for a sentence from the library. */
function recombine(prior: string, library: readonly string[], random: Random): string {
  const own = sentences(prior);
  const fresh = library.flatMap(sentences).filter((sentence) => !own.includes(sentence));
  return fresh.length > 0 ? own.with(Math.floor(random() * own.length), pick(fresh, random)).join(" ") : prior;
}

export function childOf(parent: Agent, id: string, library: readonly string[], seed: number): Agent {
  const random = randomStream(seed, "mutation", id);
  const noise = normalStream(random);
  return {
    id,
    model: parent.model,
    prior: parent.prior && recombine(parent.prior, library, random),
    traits: parent.traits && childTraits(parent.traits, random),
    parents: [parent.id],
    founder: parent.founder,
    generation: parent.generation + 1,
    // Definition 4.3: the parent's posterior, times exp(noise).
    calibration: normalize(parent.calibration.map((mass) => mass * Math.exp(CALIBRATION_NOISE * noise()))),
    rating: INHERITED_RATING * parent.rating,
  };
}
