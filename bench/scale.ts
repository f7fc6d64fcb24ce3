// Start-up, and how the cost of simulated agents grows, through the command.
// Usage: npx tsx bench/scale.ts [PYTHON], where PYTHON has the package swarm-safety.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { median } from "simple-statistics";
import { bundledPath } from "../src/base/files.ts";
import { COMMAND, type Cost, check, measureNode, scratchFolder, syntheticTask } from "./measure.ts";

async function startS(args: string[]): Promise<number> {
  const times: number[] = [];
  while (times.length < 15) times.push((await measureNode(args)).wallS);
  return median(times);
}

async function simulate(agents: number, questions: number): Promise<Cost & { dir: string; turns: number }> {
  const dir = scratchFolder();
  const swarm = ["--model", "sim:noisy", "--agents", `${agents}`, "--set", `maxPopulation=${agents}`];
  const cost = await measureNode([COMMAND, "run", syntheticTask(questions), ...swarm, "--out", dir, "--json"]);
  return { ...cost, dir, turns: JSON.parse(cost.stdout).calls };
}

check("--help over a bare node start", (await startS([COMMAND, "--help"])) / (await startS(["-e", "0"])), {
  atMost: 3,
});

const base = await simulate(100, 1000);
const wide = await simulate(1000, 1000);
const long = await simulate(100, 10_000);
rmSync(join(long.dir, "summary.json"));
const million: Record<string, Cost> = { run: long };
for (const command of ["resume", "verify", "report", "export"]) {
  million[command] = await measureNode([COMMAND, command, long.dir]);
}
console.table({ "100 × 1,000": base, "1,000 × 1,000": wide, "100 × 10,000": long }, ["turns", "cpuS", "peakMb"]);
console.table(million, ["wallS", "cpuS", "peakMb"]);

check("CPU for ten times the agents", wide.cpuS / base.cpuS, { atMost: 15 });
check("CPU for ten times the questions", long.cpuS / base.cpuS, { atMost: 11 });
check("peak MB on a million reports", Math.max(...Object.values(million).map(({ peakMb }) => peakMb)), { atMost: 500 });

const turnsPerCpuS = long.turns / long.cpuS;
console.log(`${Math.round(turnsPerCpuS)} agent turns a CPU-second`);
const python = process.argv[2];
if (python) {
  const peer = Number(execFileSync(python, [bundledPath("bench/peers/swarm_safety.py")], { encoding: "utf8" }));
  check(`the same, over SWARM's ${Math.round(peer)}`, turnsPerCpuS / peer, { atLeast: 50 });
}
