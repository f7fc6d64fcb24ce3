import { entryOf } from "../base/collections.ts";
import type { Voice } from "./pool.ts";

/**
 * Turns down agents whose beliefs have no bearing on the answers. A learner would find that out too, but slowly, and
 * their noise would still blur the swarm's means. One that is reliably wrong does bear on them, and is left to it.
 */
export interface Relevance {
  /** For each voice, the share of its weight that it keeps. */
  of(voices: readonly Voice[]): number[];
  learn(voices: readonly Voice[], answer: number): void;
}

/** The mean of what an agent gave the answer beyond an even share. */
interface Edge {
  mean: number;
  answers: number;
}

/** An agent with this share of the largest edge is heard in full. */
const FULL_AT = 0.3;
/** Over the root of its number of answers, the benefit of the doubt that an agent's edge gets. */
const DOUBT = 0.5;

export function createRelevance(): Relevance {
  const edges = new Map<string, Edge>();
  const newcomer = (): Edge => ({ mean: 0, answers: 0 });
  const edgeOf = ({ agent }: Voice): Edge => entryOf(edges, agent.id, newcomer);
  return {
    of(voices) {
      const present = voices.map(edgeOf);
      const enough = FULL_AT * present.reduce((largest, { mean }) => Math.max(largest, Math.abs(mean)), 0);
      return present.map(({ mean, answers }) => Math.min(1, (Math.abs(mean) + DOUBT / Math.sqrt(answers)) / enough));
    },
    learn(voices, answer) {
      for (const voice of voices) {
        const edge = edgeOf(voice);
        edge.answers += 1;
        edge.mean += (voice.belief[answer] - 1 / voice.belief.length - edge.mean) / edge.answers;
      }
    },
  };
}
