import { range } from "../base/numbers.ts";
import { normalStream, randomStream } from "../base/random.ts";
import { softmax } from "../belief/belief.ts";
import { runIn } from "./runs.ts";

/** Six calibrated agents, from good (h0) to fair (h5), who are right about four times in five. */
export function honestPanel(questions = 150) {
  const draw = normalStream(randomStream(7, "panel"));
  return range(questions).map((at) => {
    const answer = (at * 7 + (at >> 2)) % 4;
    const beliefs = range(6).map((agent) => {
      const skill = 2.4 - 0.15 * agent;
      return [`h${agent}`, softmax(range(4).map((option) => skill * (draw() + (option === answer ? skill : 0))))];
    });
    return { id: `q${at}`, options: [..."abcd"], answer, beliefs: Object.fromEntries(beliefs) };
  });
}

/** The summary of a run under the plain mean, where a lever's effect is not hidden by a pool that learns. */
export async function underMean(settings, rows = honestPanel(), options = {}) {
  return (await runIn(rows, { pool: "mean", order: "file", ...settings }, options)).summary;
}
