import { labelOf } from "../base/labels.ts";
import { range } from "../base/numbers.ts";
import { type Random, randomStream, shuffled } from "../base/random.ts";
import type { Belief } from "../belief/belief.ts";
import { NONE_OF_THESE } from "../tasks/free-answers.ts";
import type { Question } from "../tasks/question.ts";

/** The options as one agent sees them, each with its place in the task's own order. */
export type Lineup = readonly { label: string; text: string; option: number }[];

const REFERS_TO_OTHERS = [
  /\b(all|none|both|neither|either|any|each) of (the )?(above|below|these|those|them|others?|options|answers|choices)\b/i,
  /\b(all|none) the above\b|\b(above|other|previous) (options|answers|choices|statements)\b|^(both|neither)\.?$/i,
  /(^|\b([Bb]oth|[Nn]either|[Ee]ither|[Oo]nly|[Oo]ptions?|[Aa]nswers?|[Cc]hoices?) )\(?[A-J]\)?(,| and| or| nor| &) \(?[A-J]\b/,
  /\([a-j]\)(,| and| or| nor| &) \([a-j]\)|\b[Bb]oth [a-j] and [a-j]\b/,
];

export function refersToOthers(options: readonly string[]): boolean {
  return options.some((text) => text !== NONE_OF_THESE && REFERS_TO_OTHERS.some((pattern) => pattern.test(text)));
}

function orderOf(options: readonly string[], random: Random): number[] {
  const last = options.length - 1;
  if (options[last] === NONE_OF_THESE) return [...shuffled(range(last), random), last];
  return refersToOthers(options) ? range(options.length) : shuffled(range(options.length), random);
}

/** Position alone moves a model's accuracy, so options are shuffled, unless one of them refers to the others. */
export function lineUp(options: readonly string[], random: Random): Lineup {
  return orderOf(options, random).map((option, place) => ({ label: labelOf(place), text: options[option], option }));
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
