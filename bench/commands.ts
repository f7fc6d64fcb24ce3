// The CPU time of every command and of its library function, on a panel of eight priced agents and on ten times as much.
// Usage: npx tsx bench/commands.ts [QUESTIONS]. `serve` and `worker` have benchmarks of their own.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "../src/base/numbers.ts";
import { normalStream, randomStream } from "../src/base/random.ts";
import { softmax } from "../src/belief/belief.ts";
import * as credence from "../src/index.ts";
import { COMMAND, check, measureNode, scratchFolder } from "./measure.ts";

const AGENTS = range(8);
const OPTIONS = ["amber", "blue", "coral", "denim"];

function fileOf(name: string, lines: readonly object[]): string {
  const path = join(scratchFolder(), name);
  writeFileSync(path, lines.map((line) => JSON.stringify(line)).join("\n"));
  return path;
}

/** Agents that cost more know more. */
function panelRows(count: number, prefix: string) {
  const draw = normalStream(randomStream(1, prefix));
  return range(count).map((at) => {
    const beliefOf = (agent: number) =>
      softmax(OPTIONS.map((_, option) => draw() + (option === at % 4 ? 1 + agent / 8 : 0)));
    const beliefs = Object.fromEntries(AGENTS.map((agent) => [`m${agent}`, beliefOf(agent)]));
    return { id: `${prefix}${at}`, question: `Tile ${prefix}${at}?`, options: OPTIONS, answer: at % 4, beliefs };
  });
}

function inspectLog(count: number): object {
  const sampleOf = (id: number) => {
    const scores = { choice: { value: id % 3 ? "C" : "I", answer: id % 3 ? "A" : "B" } };
    return { id, epoch: 1, input: `Tile ${id}?`, choices: OPTIONS, target: "A", scores };
  };
  return {
    eval: { task: "tiles", model: "model", created: "2025-01-01T00:00:00Z" },
    samples: range(count).map(sampleOf),
  };
}

async function drained(lines: AsyncIterable<string>): Promise<void> {
  for await (const _ of lines);
}

/** Each job as the command's arguments, and as a call. They work in turn on the folder that `run` makes. */
function jobsOf(count: number): Record<string, [args: string[], call: () => Promise<unknown>]> {
  const later = panelRows(count, "later");
  const task = fileOf("task.jsonl", panelRows(count, "q"));
  const unanswered = fileOf(
    "later.jsonl",
    later.map(({ answer: _, ...row }) => row),
  );
  const answers = fileOf(
    "answers.jsonl",
    later.map(({ id, answer }) => ({ id, answer: OPTIONS[answer] })),
  );
  const log = fileOf("log.json", [inspectLog(count)]);
  const callPrices = Object.fromEntries(AGENTS.map((agent) => [`panel:m${agent}`, 2 ** agent / 1e5]));
  const swarm = fileOf("swarm.yaml", [{ callPrices }]);
  const [dir, compared, swept] = range(3).map(scratchFolder);
  const study = { task, seeds: 2 };
  const arms = [{ name: "learned" }, { name: "mean", settings: { pool: "mean" as const } }];
  return {
    tasks: [[task], () => credence.inspectTask(task)],
    import: [[log], () => credence.importLogs(log)],
    run: [[task, "--swarm", swarm, "--out", dir], () => credence.run({ task, swarm, out: dir })],
    report: [[dir], () => credence.report(dir)],
    verify: [[dir], () => credence.verify(dir)],
    export: [[dir], () => drained(credence.exportRun(dir))],
    resume: [[dir], () => credence.resume(dir)],
    ask: [[dir, unanswered], () => credence.ask(dir, unanswered)],
    learn: [[dir, "--answers", answers], () => credence.learn(dir, { answers })],
    compare: [
      [task, "--arm", "learned", "--arm", "mean:pool=mean", "--seeds", "2", "--out", compared],
      () => credence.compare({ ...study, arms, out: compared }),
    ],
    sweep: [
      [task, "--vary", "pool=mean,product", "--seeds", "2", "--out", swept],
      () => credence.sweep({ ...study, vary: { pool: ["mean", "product"] }, out: swept }),
    ],
  };
}

const small = Number(process.argv[2] ?? 300);
const seconds: Record<string, Record<string, number>> = {};
for (const count of [small, 10 * small]) {
  const [commands, calls] = [jobsOf(count), jobsOf(count)];
  for (const [name, [args]] of Object.entries(commands)) {
    const { cpuS } = await measureNode([COMMAND, name, ...args]);
    const before = process.cpuUsage();
    await calls[name][1]();
    const { user, system } = process.cpuUsage(before);
    const [command, library] = [cpuS, (user + system) / 1e6].map((value) => Number(value.toFixed(2)));
    seconds[name] = { ...seconds[name], [`command, ${count}`]: command, [`library, ${count}`]: library };
  }
}
console.table(seconds);
const growths = Object.values(seconds).map((row) => row[`command, ${10 * small}`] / row[`command, ${small}`]);
check("CPU for ten times the questions, at its worst", Math.max(...growths), { atMost: 11 });
