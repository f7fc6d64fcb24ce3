import { range } from "../../base/numbers.ts";
import { pick } from "../../base/random.ts";
import { type Generator, sample } from "./scenario.ts";

const ROOMS = ["attic", "cellar", "garage", "hall", "kitchen", "laundry", "pantry", "study"];
const PERCENTS = [50, 60, 70, 80];
const SENSORS = 6;

/** Independent noisy readings. Each is worth something alone, and their product is the exact posterior. */
export const sensors: Generator = (random) => {
  const rooms = sample(ROOMS, 3, random);
  const clues = range(SENSORS).map((index) => {
    const percent = pick(PERCENTS, random);
    return Object.fromEntries(
      rooms.map((named) => [
        `Sensor ${index + 1}, which is right ${percent}% of the time, points to the ${named}.`,
        rooms.map((room) => (room === named ? percent / 100 : (100 - percent) / 200)),
      ]),
    );
  });
  return {
    question:
      `A pipe leaks in one of three rooms, each as likely as the others. ${SENSORS} sensors err independently, ` +
      "and one that errs points to either wrong room. Where is the leak?",
    options: rooms.map((room) => `the ${room}`),
    clues,
  };
};
