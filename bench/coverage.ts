/**
 * Whether intervals and conformal sets cover at their stated rate, on `sim:noisy`:
 *
 *     npx tsx bench/coverage.ts
 *
 * Intervals: one swarm answers many fresh streams, and the truth is the mean difference over all of them.
 * Sets: each of several swarms is trained, and then asked fresh questions.
 */
import { range, sum } from "../src/base/numbers.ts";
import { ask, run, type SwarmSettings, type TaskRow } from "../src/index.ts";
import { scoresOf } from "./in-memory.ts";
import { check, scratchFolder } from "./measure.ts";

const STREAMS = 200;
const SWARMS = 10;

function questions(stream: string, count: number): TaskRow[] {
  const options = ["amber", "blue", "coral", "denim"];
  return range(count).map((at) => ({ id: `${stream}-${at}`, question: `Tile ${at}?`, options, answer: at % 4 }));
}

const shareOf = (outcomes: readonly boolean[]): number => outcomes.filter(Boolean).length / outcomes.length;

for (const evolution of ["off", "on"] as const) {
  const settings: SwarmSettings = { models: ["sim:noisy"], agents: 8, evolution };
  const intervals = [];
  for (const stream of range(STREAMS)) {
    intervals.push((await scoresOf(questions(`s${stream}`, 200), settings)).differences.calibratedLeader.logLoss);
  }
  const truth = sum(intervals.map(({ estimate }) => Number(estimate))) / STREAMS;
  const covering = intervals.map(({ low, high }) => Number(low) <= truth && truth <= Number(high));
  check(`95% intervals that cover, evolution ${evolution}`, shareOf(covering), { atLeast: 0.92 });

  const covered: boolean[] = [];
  for (const seed of range(SWARMS)) {
    const { dir } = await run({ task: questions("old", 600), settings: { ...settings, seed }, out: scratchFolder() });
    const fresh = questions("new", 500);
    const { predictions } = await ask(dir, fresh, { coverage: 0.9 });
    covered.push(...predictions.map(({ set }, index) => set.includes(Number(fresh[index].answer))));
  }
  check(`90% sets that cover, evolution ${evolution}`, shareOf(covered), { atLeast: 0.885 });
}
