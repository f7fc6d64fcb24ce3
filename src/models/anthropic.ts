import Anthropic from "@anthropic-ai/sdk";
import { credentials } from "./keys.ts";
import type { Model, Reply } from "./model.ts";
import { type ModelConfig, splitSpec } from "./settings.ts";

/** The API requires a limit, and thinking counts against it. */
const DEFAULT_MAX_TOKENS = 8192;

function stopOf(reason: Anthropic.Message["stop_reason"]): Reply["stop"] {
  if (reason === "end_turn") return "end";
  return reason === "refusal" ? "refused" : "truncated";
}

export function anthropicModel(config: ModelConfig): Model {
  const client = new Anthropic({ ...credentials("ANTHROPIC", config), authToken: null, maxRetries: 0 });
  return async ({ system, user, format }, signal) => {
    const { content, stop_reason, usage } = await client.messages.create(
      {
        model: splitSpec(config.model).id,
        system,
        messages: [{ role: "user", content: user }],
        max_tokens: config.maxTokens ?? DEFAULT_MAX_TOKENS,
        output_config: format.kind === "json" ? { format: { type: "json_schema", schema: format.schema } } : undefined,
      },
      { signal },
    );
    const cachedTokens = usage.cache_read_input_tokens ?? 0;
    const cacheWriteTokens = usage.cache_creation_input_tokens ?? 0;
    return {
      text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
      stop: stopOf(stop_reason),
      usage: {
        // Anthropic's own input count leaves cached tokens out.
        inputTokens: usage.input_tokens + cachedTokens + cacheWriteTokens,
        outputTokens: usage.output_tokens,
        cachedTokens,
        cacheWriteTokens,
      },
    };
  };
}
