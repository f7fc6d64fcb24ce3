// Beliefs a second from an embedded model, with shared prefixes reused and with each prompt evaluated afresh.
// Usage: npx tsx bench/embedded.ts MODEL.gguf [TASK] [QUESTIONS] [THREADS]
import { run } from "../src/index.ts";
import { loadSequence, modelOn } from "../src/models/local/model.ts";
import { keptPrefixes, type Prefixes } from "../src/models/local/prefixes.ts";
import { check, scratchFolder } from "./measure.ts";

const [path, task = "tasks/everyday.jsonl", limit = "10", threads] = process.argv.slice(2);
const sequence = await loadSequence(path, threads ? Number(threads) : undefined);
const afresh: Prefixes = { restore: () => sequence.clearHistory().then(() => 0), keep: async () => {} };

async function measure(prefixes: Prefixes) {
  const model = "own:measured";
  const own = { models: { [model]: await modelOn(sequence, prefixes, { model }) } };
  const settings = {
    models: [model],
    agents: 6,
    concurrency: 1,
    limit: Number(limit),
    elicit: "logprobs",
    evolution: "off",
  } as const;
  await sequence.clearHistory();
  const start = performance.now();
  const { summary } = await run({ task, settings, own, out: scratchFolder(), page: false });
  const beliefsPerSecond = (1000 * summary.calls) / (performance.now() - start);
  return { beliefsPerSecond, logLoss: summary.baselines.mean?.logLoss };
}

const results = { afresh: await measure(afresh), reused: await measure(keptPrefixes(sequence)) };
console.table(results);
const ratio = results.reused.beliefsPerSecond / results.afresh.beliefsPerSecond;
check("beliefs a second, reused over afresh", ratio, { atLeast: 2 });
