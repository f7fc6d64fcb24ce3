import { either, type Generator, sample } from "./scenario.ts";

const TOWNS = ["Bergen", "Cork", "Genoa", "Leeds", "Lyon", "Porto", "Riga", "Split"];
const COLOURS = ["red", "blue", "green", "yellow", "black", "white"];

/** One agent knows which of two queries is informative, and another holds the tool (Geometry, Theorem 5). */
export const routing: Generator = (random) => {
  const towns = sample(TOWNS, 2, random);
  const [first, second] = sample(COLOURS, 2, random);
  const reading = (colour: string, chances: number[]) =>
    either(
      ...(towns.map((town) => `The ${colour} tracker says the parcel is in ${town}.`) as [string, string]),
      chances,
    );
  return {
    question:
      `A parcel is in one of two towns. Of its two trackers, ${first} and ${second}, one works and the other ` +
      "names a town at random. Where is the parcel?",
    options: towns,
    // In the first two states the first tracker works, and in the last two the second.
    states: [0, 1, 0, 1],
    clues: [either(`The ${first} tracker works.`, `The ${second} tracker works.`, [1, 1, 0, 0])],
    deal: (facts) => [facts, []],
    tool: {
      name: "tracker",
      description: "Reads one of the parcel's trackers.",
      holders: [1],
      quota: 1,
      queries: { [first]: reading(first, [1, 0, 0.5, 0.5]), [second]: reading(second, [0.5, 0.5, 1, 0]) },
    },
  };
};
