import { labelOf } from "../base/labels.ts";
import { range } from "../base/numbers.ts";
import { type Random, randomStream, shuffled } from "../base/random.ts";
import type { Belief } from "../belief/belief.ts";
import { namesPlaces, pointsUp, sumsUp } from "../tasks/cross-references.ts";
import type { Question } from "../tasks/question.ts";

/** The options as one agent sees them, each with its place in the task's own order. */
export type Lineup = readonly { label: string; text: string; option: number }[];

export function refersToOthers(options: readonly string[]): boolean {
  return options.some((text) => sumsUp(text) || namesPlaces(text, options.length));
}

/** The options that are shuffled, and then those that keep their order. */
interface Arrangement {
  free: number[];
  fixed: number[];
}

/** Every agent of a question needs the same one in every round. */
const arrangements = new WeakMap<readonly string[], Arrangement>();

/** Some files list the right option first, so the file's order is kept only where an option refers to places in it. */
function arrangementOf(options: readonly string[]): Arrangement {
  const all = range(options.length);
  // Bare letters point into the question, and each is shown under its own.
  const letters = options.map((text) => /^\(?([a-z])\)?$/i.exec(text)?.[1].toUpperCase());
  const byLetter = all.map((place) => letters.indexOf(labelOf(place)));
  if (!byLetter.includes(-1)) return { free: [], fixed: byLetter };

  const plain = all.filter((option) => !sumsUp(options[option]));
  const isNaming = (text: string): boolean => namesPlaces(text, options.length);
  const naming = plain.filter((option) => isNaming(options[option]));
  const pointsAtPlaces = options.some(isNaming) && plain.length - naming.length >= 2;
  if (pointsAtPlaces || options.slice(1).some(pointsUp)) return { free: [], fixed: all };
  const closing = all.filter((option) => !plain.includes(option)).sort((a, b) => (options[a] < options[b] ? -1 : 1));
  return { free: plain, fixed: closing };
}

/** Position alone moves a model's accuracy, so options are shuffled. One such as "neither" goes last. */
export function lineUp(options: readonly string[], random: Random): Lineup {
  const arrangement = arrangements.get(options) ?? arrangementOf(options);
  arrangements.set(options, arrangement);
  return [...shuffled(arrangement.free, random), ...arrangement.fixed].map((option, place) => ({
    label: labelOf(place),
    text: options[option],
    option,
  }));
}

/** The order in which one agent sees a question's options, in every round. */
export function lineupFor(seed: number, { id, options }: Pick<Question, "id" | "options">, agent: string): Lineup {
  return lineUp(options, randomStream(seed, "options", id, agent));
}

/** Puts probabilities that follow a lineup back into the task's own order. */
export function inTaskOrder(lineup: Lineup, probabilities: readonly number[]): Belief {
  const belief = [...probabilities];
  lineup.forEach(({ option }, place) => {
    belief[option] = probabilities[place];
  });
  return belief;
}
