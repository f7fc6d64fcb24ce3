// A sweep of simulated agents on every core, against one thread.
// npx tsx bench/threads.ts (needs a build)
import { availableParallelism } from "node:os";
import { bundledPath } from "../src/base/files.ts";
import { type Cost, check, measureNode, scratchFolder, syntheticTask } from "./measure.ts";

const task = syntheticTask(1500);

async function sweepOn(threads: number): Promise<Cost> {
  const vary = { agents: [10, 20, 40], governance: ["none", "standard"] };
  const options = { task, settings: { models: ["sim:noisy"] }, vary, seeds: 4, threads, out: scratchFolder() };
  const library = JSON.stringify(bundledPath("dist/index.js"));
  const cost = await measureNode(["-e", `import(${library}).then(({ sweep }) => sweep(${JSON.stringify(options)}))`]);
  console.log(
    `threads=${threads}: ${cost.wallS.toFixed(1)} s, ${cost.cpuS.toFixed(1)} s of CPU, ${Math.round(cost.peakMb)} MB`,
  );
  return cost;
}

const cores = availableParallelism();
const [one, all] = [await sweepOn(1), await sweepOn(cores)];
check(`speed-up on ${cores} cores`, one.wallS / all.wallS, { atLeast: 0.7 * Math.min(cores, 8) });
