// CPU a call and wall time against a loopback server, beside LangGraph.js and the bare SDK.
// Usage: npm install --prefix bench/peers --no-package-lock && npx tsx bench/overhead.ts [cpu]
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { bundledPath } from "../src/base/files.ts";
import { normalStream, randomStream } from "../src/base/random.ts";
import { COMMAND, check, measureNode, scratchFolder, syntheticTask } from "./measure.ts";

const IN_FLIGHT = 64;
const task = syntheticTask(250);

const credence = (...settings: string[]): string[] => [
  ...[COMMAND, "run", task, "--model", "openai:bench", "--agents", "8", "--rounds", "2", "--out", scratchFolder()],
  ...["--concurrency", `${IN_FLIGHT}`, ...["elicit=stated", ...settings].flatMap((setting) => ["--set", setting])],
];
const contenders = {
  credence: () => credence("evolution=off"),
  "credence, evolution and levers": () => credence("evolution=on", "governance=standard", "maxPopulation=8"),
  "bare SDK": () => [bundledPath("bench/peers/bare-sdk.js"), task],
  "LangGraph.js": () => [bundledPath("bench/peers/langgraph.js"), task],
};

/** Runs one contender against a fresh server whose latency is log-normal, with sigma 1. */
async function race(args: string[], medianMs: number) {
  const random = randomStream(1, "replies");
  const normal = normalStream(randomStream(1, "latency"));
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
      JSON.stringify({ id: `${served.calls}`, choices, usage: { prompt_tokens: 200, completion_tokens: 40 } }),
    );
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const { wallS, cpuS } = await measureNode(args, { OPENAI_BASE_URL: address, OPENAI_API_KEY: "none" });
  server.close();
  return {
    calls: served.calls,
    cpuMsPerCall: (1000 * cpuS) / served.calls,
    wallS,
    overBound: wallS / (served.latencyS / IN_FLIGHT),
  };
}

async function raceAll(medianMs: number, columns: string[]) {
  const results: Record<string, Awaited<ReturnType<typeof race>>> = {};
  for (const [name, args] of Object.entries(contenders)) results[name] = await race(args(), medianMs);
  console.table(results, columns);
  return results;
}

const quick = await raceAll(0, ["calls", "cpuMsPerCall"]);
check("CPU a call, over LangGraph.js's", quick.credence.cpuMsPerCall / quick["LangGraph.js"].cpuMsPerCall, {
  atMost: 0.5,
});
if (process.argv[2] !== "cpu") {
  const slow = await raceAll(200, ["calls", "wallS", "overBound"]);
  check("wall time over the lower bound", slow.credence.overBound, { atMost: 1.3 });
  check("the same, with evolution and levers", slow["credence, evolution and levers"].overBound, { atMost: 1.5 });
}
