import { pick, type Random } from "../base/random.ts";

/** A prior grows no further than this by recombination. Small models lose the thread of a long one. */
const MOST_SENTENCES = 3;

export function sentences(text: string): string[] {
  return text.split(/(?<=[.!?])\s+|\s*\n\s*/).filter(Boolean);
}

/** Adds a sentence of the library to a prior, or puts one in place of one of its own. */
export function recombine(prior: string, library: readonly string[], random: Random): string {
  const own = sentences(prior);
  const fresh = library.flatMap(sentences).filter((sentence) => !own.includes(sentence));
  if (fresh.length === 0) return prior;
  const places = own.length < MOST_SENTENCES ? own.length + 1 : own.length;
  return own.toSpliced(Math.floor(random() * places), 1, pick(fresh, random)).join(" ");
}
