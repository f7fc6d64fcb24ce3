import { basename } from "node:path";
import { z } from "zod";
import { count, type SettingsOf, settingsObject } from "../base/schema.ts";

const perMillionTokens = z.number().min(0);

const modelConfig = settingsObject({
  model: z.string().describe("`openai:ID`, `anthropic:ID`, `local:PATH`, `local:hf:USER/REPO/FILE` or `sim:NAME`."),
  name: z.string().optional().describe("What agents and reports call this model. Needed where two share a spec."),
  baseUrl: z.url().optional().describe("The address of a compatible server."),
  price: settingsObject({ input: perMillionTokens, output: perMillionTokens })
    .optional()
    .describe("US dollars for a million tokens."),
  temperature: z.number().min(0).optional().describe("Sent only where it is set."),
  maxTokens: count.optional().describe("The longest reply, reasoning included."),
  threads: count.optional().describe("CPU threads of an embedded model."),
});

export type ModelConfig = z.output<typeof modelConfig>;

export const modelSettings = {
  models: z
    .array(z.preprocess((model) => (typeof model === "string" ? { model } : model), modelConfig))
    .default([])
    .describe("The models that founders are dealt over: a spec each, or a spec with its options."),
  concurrency: count.max(4096).default(16).describe("The most calls in flight to each provider."),
};

export type ModelSettings = SettingsOf<typeof modelSettings> & { seed: number };

/** `openai:gpt-6-luna` is the provider `openai` and the id `gpt-6-luna`. */
export function splitSpec(spec: string): { provider: string; id: string } {
  const [provider, ...rest] = spec.split(":");
  return { provider, id: rest.join(":") };
}

/** A model's name on the ledger, which holds no paths and no addresses. */
export function modelName({ model, name }: ModelConfig): string {
  const { provider, id } = splitSpec(model);
  return name ?? (provider === "local" ? `local:${basename(id, ".gguf")}` : model);
}

export function isBehindApi({ model }: ModelConfig): boolean {
  return ["openai", "anthropic"].includes(splitSpec(model).provider);
}
