// Beliefs a second from an embedded model, with shared prefixes reused and with each prompt evaluated afresh.
// Usage: npx tsx bench/embedded.ts MODEL.gguf [TASK] [QUESTIONS] [THREADS]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../src/index.ts";
import { loadSequence, modelOn } from "../src/models/local/model.ts";
import { keptPrefixes, type Prefixes } from "../src/models/local/prefixes.ts";

const [path, task = "tasks/everyday.jsonl", limit = "10", threads] = process.argv.slice(2);
const sequence = await loadSequence(path, threads ? Number(threads) : undefined);
const afresh: Prefixes = { restore: () => sequence.clearHistory().then(() => 0), keep: async () => {} };

async function measure(prefixes: Prefixes) {
  const model = "own:measured";
  const own = { models: { [model]: await modelOn(sequence, prefixes, { model }) } };
  const settings = { models: [model], agents: 6, limit: Number(limit), elicit: "logprobs", evolution: "off" } as const;
  const out = mkdtempSync(join(tmpdir(), "credence-bench-"));
  await sequence.clearHistory();
  const start = performance.now();
  const { summary } = await run({ task, settings, own, out });
  const beliefsPerSecond = (1000 * summary.calls) / (performance.now() - start);
  rmSync(out, { recursive: true });
  return { beliefsPerSecond, logLoss: summary.baselines.mean?.logLoss };
}

const results = { afresh: await measure(afresh), reused: await measure(keptPrefixes(sequence)) };
console.table(results);
const ratio = results.reused.beliefsPerSecond / results.afresh.beliefsPerSecond;
console.log(`Reuse gives ${ratio.toFixed(2)} times the beliefs a second (target: at least 2).`);
