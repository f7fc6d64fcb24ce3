import OpenAI from "openai";
import { sum } from "../base/numbers.ts";
import { credentials } from "./keys.ts";
import type { Model, Reply, ReplyFormat } from "./model.ts";
import { type ModelConfig, splitSpec } from "./settings.ts";

function formatParameters(format: ReplyFormat): Partial<OpenAI.ChatCompletionCreateParamsNonStreaming> {
  switch (format.kind) {
    case "text":
      return {};
    case "json":
      return {
        response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema: format.schema } },
      };
    case "label":
      return { logprobs: true, top_logprobs: 20, max_completion_tokens: 1 };
  }
}

function labelProbabilities(choice: OpenAI.ChatCompletion.Choice, labels: readonly string[]): number[] | undefined {
  const candidates = choice.logprobs?.content?.[0]?.top_logprobs;
  return (
    candidates &&
    labels.map((label) =>
      sum(candidates.filter(({ token }) => token.trim() === label).map(({ logprob }) => Math.exp(logprob))),
    )
  );
}

function stopOf(choice: OpenAI.ChatCompletion.Choice, format: ReplyFormat): Reply["stop"] {
  if (choice.message.refusal || choice.finish_reason === "content_filter") return "refused";
  return choice.finish_reason === "length" && format.kind !== "label" ? "truncated" : "end";
}

/** Chat Completions, which compatible servers also speak. */
export function openaiModel(config: ModelConfig): Model {
  const client = new OpenAI({ ...credentials("OPENAI", config), maxRetries: 0 });
  return async ({ system, user, format }, signal) => {
    const { choices, usage } = await client.chat.completions.create(
      {
        model: splitSpec(config.model).id,
        messages: [
          { role: "system", content: system },
          { role: "user", content: user },
        ],
        temperature: config.temperature,
        max_completion_tokens: config.maxTokens,
        ...formatParameters(format),
      },
      { signal },
    );
    const [choice] = choices;
    return {
      text: choice.message.refusal || choice.message.content || "",
      stop: stopOf(choice, format),
      labelProbabilities: format.kind === "label" ? labelProbabilities(choice, format.labels) : undefined,
      usage: {
        inputTokens: usage?.prompt_tokens ?? 0,
        outputTokens: usage?.completion_tokens ?? 0,
        cachedTokens: usage?.prompt_tokens_details?.cached_tokens,
        reasoningTokens: usage?.completion_tokens_details?.reasoning_tokens,
      },
    };
  };
}
