import { expect, test } from "vitest";
import { spendingBlock } from "./spending.ts";

const tokens = { inputTokens: 12e6, cachedTokens: 3e6, outputTokens: 4e6, reasoningTokens: 2e6 };
const blockOf = (...models) =>
  spendingBlock({
    modelCalls: 20_000,
    spendingByModel: models.map((model) => ({ model, modelCalls: 10_000, costUsd: 12.5, ...tokens })),
  });

test("the bill of a large run still tells its models apart", () => {
  expect(blockOf("anthropic:claude-sonnet-5-5", "anthropic:claude-sonnet-5-6")).toMatch(/sonnet-5-5 .*sonnet-5-6 /s);
  expect(blockOf("anthropic:qwen3", "openai:qwen3")).toMatch(/anthropic:qwen3 .*openai:qwen3 /s);
});

test("a column is left out only where it is zero for every model", () => {
  const bill = { modelCalls: 1, costUsd: 1, ...tokens, cachedTokens: 0, reasoningTokens: 0 };
  const spendingByModel = [
    { ...bill, model: "openai:plain" },
    { ...bill, model: "openai:thinker", reasoningTokens: 7 },
  ];
  expect(spendingBlock({ modelCalls: 2, spendingByModel })).toMatch(/^model +calls +tokens in +out +reasoning +cost\n/);
});
