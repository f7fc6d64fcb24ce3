// Calls a second through four workers against one. Each takes 4 calls at once from a server that answers in 200 ms.
// npx tsx bench/workers.ts (needs redis-server, and a build)
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { startRedis, workerProcess } from "../src/testing/redis.ts";
import { COMMAND, check, measureNode, scratchFolder, syntheticTask } from "./measure.ts";

const LATENCY_MS = 200;
const CAPACITY = 4;
const content = JSON.stringify({ explanation: "", probabilities: { A: 0.4, B: 0.3, C: 0.2, D: 0.1 } });
const reply = JSON.stringify({
  choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }],
  usage: { prompt_tokens: 100, completion_tokens: 20 },
});

let arrivals: number[] = [];
const server = createServer(async (request, response) => {
  arrivals.push(performance.now());
  request.resume();
  await sleep(LATENCY_MS);
  response.writeHead(200, { "content-type": "application/json" }).end(reply);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const env = {
  OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
  OPENAI_API_KEY: "none",
};
const task = syntheticTask(100);

/** From the first call's arrival to the last one's answer. */
async function throughput(count: number): Promise<{ rate: number; ledgerHead: string }> {
  const redis = await startRedis("bench");
  const flags = ["--concurrency", `${CAPACITY}`, "--cells", "0"];
  const workers = await Promise.all(Array.from({ length: count }, () => workerProcess(redis.url, flags, env)));
  try {
    arrivals = [];
    const swarm = ["--model", "openai:bench", "--agents", "8", "--rounds", "1", "--set", "evolution=off"];
    const args = [COMMAND, "run", task, ...swarm, "--redis", redis.url, "--out", scratchFolder(), "--json"];
    const { ledgerHead } = JSON.parse((await measureNode(args)).stdout);
    const rate = (1000 * arrivals.length) / (Math.max(...arrivals) + LATENCY_MS - arrivals[0]);
    console.log(`${count} of ${CAPACITY} calls each: ${rate.toFixed(1)} calls a second`);
    return { rate, ledgerHead };
  } finally {
    for (const child of [...workers, redis.server]) child.kill("SIGKILL");
  }
}

const [one, four] = [await throughput(1), await throughput(4)];
server.close();
if (one.ledgerHead !== four.ledgerHead) throw new Error("The two runs have different ledgers.");
check("four workers over one", four.rate / one.rate, { atLeast: 3.5 });
