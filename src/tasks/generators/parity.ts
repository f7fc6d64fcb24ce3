import { either, type Generator, sample } from "./scenario.ts";

const PLACES = ["door", "stairs", "window", "porch", "landing", "desk", "gate", "bed"];

/** Two private bits. Neither says anything alone, and together they settle it. */
export const parity: Generator = (random) => {
  const [first, second] = sample(PLACES, 2, random);
  const position = (place: string, isUp: number[]) =>
    either(`The switch by the ${place} is up.`, `The switch by the ${place} is down.`, isUp);
  return {
    question:
      `A lamp has a switch by the ${first} and one by the ${second}, each set by a coin toss. ` +
      "The lamp is on if exactly one of them is up. Is it on or off?",
    options: ["on", "off"],
    // Both up, only the first, only the second, neither.
    states: [1, 0, 0, 1],
    clues: [position(first, [1, 1, 0, 0]), position(second, [1, 0, 1, 0])],
  };
};
