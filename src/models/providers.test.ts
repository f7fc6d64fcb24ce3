import { expect, test } from "vitest";
import { ledgerOf } from "../testing/files.ts";
import { runIn, sampleRows } from "../testing/runs.ts";
import { anthropicMessage, chatCompletion, modelServer, promptOf } from "../testing/server.ts";

const one = { agents: 1, rounds: 1, pool: "mean" };
const beliefOf = ({ dir }) => ledgerOf(dir).find(({ type }) => type === "belief").collective;
const letterOf = (body, option) => new RegExp(`([A-D])\\. ${option}`).exec(promptOf(body))[1];

test.each([
  ["openai", chatCompletion],
  ["anthropic", anthropicMessage],
])("%s states probabilities over its shuffled options, and is priced", async (provider, wrap) => {
  const server = await modelServer(({ body }) =>
    wrap(JSON.stringify({ probabilities: { A: 0, B: 0, C: 0, D: 0, [letterOf(body, "coral")]: 1 } })),
  );
  const result = await runIn(sampleRows(1), {
    ...one,
    models: [{ ...server[provider], price: { input: 1, output: 5 } }],
  });
  expect(beliefOf(result)).toEqual([0, 0, 1, 0]);
  expect(result.summary.costUsd).toBeCloseTo(0.0002, 9);
});

test("a label's token variants are summed", async () => {
  const server = await modelServer(({ body }) => {
    const [blue, denim] = [letterOf(body, "blue"), letterOf(body, "denim")];
    const tokens = { [blue]: 0.5, [` ${blue}`]: 0.25, [denim]: 0.25 };
    const top_logprobs = Object.entries(tokens).map(([token, p]) => ({ token, logprob: Math.log(p) }));
    return chatCompletion(blue, { finish_reason: "length", logprobs: { content: [{ token: blue, top_logprobs }] } });
  });
  const result = await runIn(sampleRows(1), { ...one, models: [server.openai], elicit: "logprobs" });
  expect(beliefOf(result)).toEqual([0, 0.75, 0, 0.25]);
});

test("an unreadable reply gets one repair request", async () => {
  const server = await modelServer(() => (server.calls.length === 1 ? chatCompletion("Hmm.") : undefined));
  const { summary } = await runIn(sampleRows(1), { ...one, models: [server.openai] });
  expect(summary).toMatchObject({ calls: 2, failedCalls: 0 });
});
