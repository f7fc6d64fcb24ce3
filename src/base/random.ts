import { randomLcg, randomNormal } from "d3-random";
import { sha256 } from "./hash.ts";

/** Uniform draws from [0, 1). */
export type Random = () => number;

/** A stream that depends on the seed and the purpose alone, so that no draw depends on the order of events. */
export function randomStream(seed: number, ...purpose: (string | number)[]): Random {
  const digest = sha256(`${seed}\0${purpose.join("\0")}`);
  return randomLcg(Number.parseInt(digest.slice(0, 8), 16) / 2 ** 32);
}

/** Standard normal draws. */
export function normalStream(random: Random): () => number {
  return randomNormal.source(random)();
}

export function pick<T>(items: readonly T[], random: Random): T {
  return items[Math.floor(random() * items.length)];
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}
