import type { Usage } from "./model.ts";
import { isBehindApi, type ModelConfig, splitSpec } from "./settings.ts";

/** What some usage costs in US dollars, or undefined where the price is unknown. */
export type Tariff = (usage: Usage) => number | undefined;

export async function tariffOf(config: ModelConfig): Promise<Tariff> {
  const { price } = config;
  if (price) return (usage) => (usage.inputTokens * price.input + usage.outputTokens * price.output) / 1e6;
  if (!isBehindApi(config)) return () => 0;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const { provider, id } = splitSpec(config.model);
  return (usage) =>
    calcPrice(
      {
        input_tokens: usage.inputTokens,
        output_tokens: usage.outputTokens,
        cache_read_tokens: usage.cachedTokens,
        cache_write_tokens: usage.cacheWriteTokens,
      },
      id,
      { providerId: provider },
    )?.total_price;
}
