import { lookUp } from "../base/collections.ts";
import { UserError } from "../base/errors.ts";
import { withFaultsSorted } from "./faults.ts";
import { type Endpoint, endpointOf } from "./keys.ts";
import type { Model } from "./model.ts";
import { type ModelConfig, splitSpec } from "./settings.ts";

function behindApi(open: (config: ModelConfig, endpoint: Endpoint) => Model, config: ModelConfig): Model {
  const endpoint = endpointOf(config);
  return withFaultsSorted(open(config, endpoint), config, endpoint);
}

/** Each provider's library is imported only when it is used. */
const providers: Record<string, (config: ModelConfig) => Promise<Model>> = {
  openai: async (config) => behindApi((await import("./openai.ts")).openaiModel, config),
  anthropic: async (config) => behindApi((await import("./anthropic.ts")).anthropicModel, config),
  local: async (config) => (await import("./local/model.ts")).localModel(config),
};

export function providerOf(config: ModelConfig): (config: ModelConfig) => Promise<Model> {
  const { provider, id } = splitSpec(config.model);
  const open = lookUp(providers, provider);
  if (open && id) return open;
  throw new UserError(
    `Unknown model "${config.model}". Write openai:ID, anthropic:ID, local:PATH, local:hf:USER/REPO/FILE or sim:noisy.`,
  );
}

/** Checks the key or loads the weights, and makes no call. The model throws a `Hiccup` where trying again may help. */
export function connect(config: ModelConfig): Promise<Model> {
  return providerOf(config)(config);
}
