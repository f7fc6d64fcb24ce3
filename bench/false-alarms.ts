// How often `compare` reports a difference between arms that differ only in their random draws.
// npx tsx bench/false-alarms.ts [comparisons] [seeds]
import { rmSync } from "node:fs";
import { compare } from "../src/index.ts";
import { check, scratchFolder, syntheticTask } from "./measure.ts";

const [comparisons = 200, seeds = 5] = process.argv.slice(2).map(Number);
const MEASURES = ["logLoss", "accuracy", "ece", "realisedToxicity", "realisedWelfare"] as const;
const task = syntheticTask(100);
const alarms = MEASURES.map(() => 0);

for (let trial = 0; trial < comparisons; trial++) {
  const arms = [0, 1].map((arm) => ({ name: `arm ${arm}`, settings: { seed: 2 * seeds * trial + arm } }));
  const { dir, summary } = await compare({
    task,
    settings: { models: ["sim:noisy"] },
    arms,
    seeds,
    out: scratchFolder(),
  });
  for (const [index, measure] of MEASURES.entries())
    alarms[index] += Number(summary.arms[1].difference[measure].detected);
  rmSync(dir, { recursive: true });
}

const percents = alarms.map((count) => (100 * count) / comparisons);
console.table(Object.fromEntries(MEASURES.map((measure, index) => [measure, { "false alarms, %": percents[index] }])));
const twoErrors = Number((200 * Math.sqrt((0.05 * 0.95) / comparisons)).toFixed(1));
check("points by which log-loss misses 5%", Math.abs(percents[0] - 5), { atMost: twoErrors });
