import { lookUp } from "../base/collections.ts";
import { UserError } from "../base/errors.ts";
import type { Model } from "./model.ts";
import { type ModelConfig, splitSpec } from "./settings.ts";

/** Each provider's library is imported only when it is used. */
const providers: Record<string, (config: ModelConfig) => Promise<Model>> = {
  openai: async (config) => (await import("./openai.ts")).openaiModel(config),
  anthropic: async (config) => (await import("./anthropic.ts")).anthropicModel(config),
  local: async (config) => (await import("./local/model.ts")).localModel(config),
};

/** Checks the key or loads the weights, and makes no call. */
export function connect(config: ModelConfig): Promise<Model> {
  const { provider, id } = splitSpec(config.model);
  const open = lookUp(providers, provider);
  if (open && id) return open(config);
  throw new UserError(
    `Unknown model "${config.model}". Write openai:ID, anthropic:ID, local:PATH, local:hf:USER/REPO/FILE or sim:noisy.`,
  );
}
