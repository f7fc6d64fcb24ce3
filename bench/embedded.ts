// Beliefs a second from an embedded model, with shared prefixes reused and with each prompt evaluated afresh.
// Usage: npx tsx bench/embedded.ts MODEL.gguf [TASK] [QUESTIONS]
import { type Model, run } from "../src/index.ts";
import { loadSequence, modelOn } from "../src/models/local/model.ts";
import { keptPrefixes, type Prefixes } from "../src/models/local/prefixes.ts";
import { check, scratchFolder } from "./measure.ts";

const [path, task = "tasks/everyday.jsonl", limit = "10"] = process.argv.slice(2);
const model = "own:measured";
const [first, second] = [await loadSequence(path), await loadSequence(path)];
const forgetful: Prefixes = { restore: () => first.clearHistory().then(() => 0), keep: async () => {} };
const afresh = await modelOn(first, forgetful, { model });
const reused = await modelOn(second, keptPrefixes(second), { model });

const spentMs = { afresh: 0, reused: 0 };
/** Each call is made both ways, so that a machine whose speed drifts treats them alike. */
const both: Model = async (request, signal) => {
  const start = performance.now();
  await afresh(request, signal);
  const between = performance.now();
  const reply = await reused(request, signal);
  spentMs.afresh += between - start;
  spentMs.reused += performance.now() - between;
  return reply;
};

const { summary } = await run({
  task,
  settings: { models: [model], agents: 6, concurrency: 1, limit: Number(limit), elicit: "logprobs", evolution: "off" },
  own: { models: { [model]: both } },
  out: scratchFolder(),
});
console.log(`${summary.calls} beliefs; ${summary.cachedTokens} of ${summary.inputTokens} tokens reused`, spentMs);
check("beliefs a second, reused over afresh", spentMs.afresh / spentMs.reused, { atLeast: 2 });
