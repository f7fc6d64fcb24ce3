// CPU a call and wall time against a loopback server, beside LangGraph.js, Inspect and the bare SDK.
// Usage: npm install --prefix bench/peers --no-package-lock && npx tsx bench/overhead.ts [cpu | wall SEED...]
// Inspect runs where $PYTHON names a Python that has the packages inspect-ai and openai.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { median } from "simple-statistics";
import { bundledPath } from "../src/base/files.ts";
import { normalStream, randomStream } from "../src/base/random.ts";
import { COMMAND, check, measure, node, scratchFolder, syntheticTask } from "./measure.ts";

const IN_FLIGHT = 64;
const task = syntheticTask(250);

const credence = (...settings: string[]): string[] => [
  ...node(COMMAND, "run", task, "--model", "openai:bench", "--agents", "8", "--rounds", "2", "--out", scratchFolder()),
  ...["--concurrency", `${IN_FLIGHT}`, ...["elicit=stated", ...settings].flatMap((setting) => ["--set", setting])],
];
const { PYTHON } = process.env;
const contenders = {
  credence: () => credence("evolution=off"),
  "credence, evolution and levers": () => credence("evolution=on", "governance=standard", "maxPopulation=8"),
  "bare SDK": () => node(bundledPath("bench/peers/bare-sdk.js"), task),
  "LangGraph.js": () => node(bundledPath("bench/peers/langgraph.js"), task),
  ...(PYTHON && { Inspect: () => [PYTHON, bundledPath("bench/peers/inspect_debate.py"), task, scratchFolder()] }),
};

/** Runs one contender against a fresh server whose latency is log-normal, with sigma 1. */
async function race(args: string[], medianMs: number, seed: number) {
  const random = randomStream(seed, "replies");
  const normal = normalStream(randomStream(seed, "latency"));
  const served = { calls: 0, latencyS: 0 };
  const server = createServer(async (request, response) => {
    const { response_format } = (await json(request)) as { response_format?: object };
    const latencyMs = medianMs * Math.exp(normal());
    served.calls += 1;
    served.latencyS += latencyMs / 1000;
    if (latencyMs > 0) await sleep(latencyMs);
    const probabilities = { A: random(), B: random(), C: random(), D: random() };
    const explanation = `Weigh each colour in turn, and give the likeliest ${Math.round(100 * random())} in a hundred.`;
    const content = response_format ? JSON.stringify({ explanation, probabilities }) : explanation;
    const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
    response.setHeader("content-type", "application/json");
    response.end(
      JSON.stringify({
        id: `${served.calls}`,
        model: "bench",
        choices,
        usage: { prompt_tokens: 200, completion_tokens: 40, total_tokens: 240 },
      }),
    );
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const { wallS, cpuS } = await measure(args, { OPENAI_BASE_URL: address, OPENAI_API_KEY: "none" });
  server.close();
  return {
    calls: served.calls,
    cpuMsPerCall: (1000 * cpuS) / served.calls,
    wallS,
    overBound: wallS / (served.latencyS / IN_FLIGHT),
  };
}

type Result = Awaited<ReturnType<typeof race>>;

/** Prints each contender's figure in every heat, and returns their medians. */
function mediansOf(results: Record<string, Result[]>, figure: keyof Result): Record<string, number> {
  const rows = Object.entries(results).map(([name, heats]) => {
    const values = heats.map((heat) => Number(heat[figure].toFixed(2)));
    console.log(`${figure}, ${name}: ${median(values)} (${values.join(", ")})`);
    return [name, median(values)];
  });
  return Object.fromEntries(rows);
}

/** Heats alternate, so that a machine whose speed drifts treats all alike. */
async function heats(medianMs: number, seeds: number[]): Promise<Record<string, Result[]>> {
  const results: Record<string, Result[]> = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (const seed of seeds) {
    for (const [name, args] of Object.entries(contenders)) results[name].push(await race(args(), medianMs, seed));
  }
  return results;
}

if (process.argv[2] !== "wall") {
  const cpu = mediansOf(await heats(0, [1, 2, 3]), "cpuMsPerCall");
  check("CPU a call, over the bare SDK's", cpu.credence / cpu["bare SDK"], { atMost: 1.15 });
  if (PYTHON) check("CPU a call, over Inspect's", cpu.credence / cpu.Inspect, { atMost: 0.5 });
  check("CPU a call, over LangGraph.js's", cpu.credence / cpu["LangGraph.js"], { atMost: 0.5 });
}

if (process.argv[2] !== "cpu") {
  // One slow reply near the end can decide a heat.
  const seeds = process.argv.length > 3 ? process.argv.slice(3).map(Number) : [1, 2, 3, 4, 5];
  const results = await heats(200, seeds);
  mediansOf(results, "wallS");
  const wall = mediansOf(results, "overBound");
  check("wall time over the lower bound", wall.credence, { atMost: 1.3 });
  check("the same, with evolution and levers", wall["credence, evolution and levers"], { atMost: 1.5 });
}
