import { basename, parse } from "node:path";
import { lookUp } from "../base/collections.ts";
import { ELICIT_METHODS, type ElicitMethod, type ModelConfig } from "./settings.ts";

/** A service that models are called at, and its habits. */
export interface Api {
  /** The `NAME` of its variables `NAME_BASE_URL` and `NAME_API_KEY`. */
  prefix: string;
  /** Absent where each customer has an address. */
  address?: string;
  /** The hosts of such addresses. */
  hosts?: RegExp;
  /** Its usual variable for the address, beside `NAME_BASE_URL`. */
  addressVariable?: string;
  /** Added to an address that has no path. */
  path?: string;
  /** Its id in the price list. Without one it is the user's own server, which is free and needs no key. */
  priceList?: string;
  /** The field of Chat Completions in which it obeys a reply's limit. */
  limitField?: "max_tokens" | "max_completion_tokens";
  /** Whether its models are others', whose thinking is switched off as on any compatible server. */
  servesOpenModels?: true;
  /** Whether `usage.cost` is what a call cost, in dollars. */
  reportsCost?: true;
  /** Whether a new model can answer under the very name of an old one. */
  reusesNames?: true;
  /** Whether it takes batches, at half the price. */
  hasBatches?: true;
}

/** What stands behind the first word of a spec, and what it accepts. */
export interface Provider {
  /** Only a live one has a prompt. A nested one is a whole swarm. */
  kind: "live" | "recorded" | "simulated" | "nested";
  /** Which client makes its calls. */
  protocol?: "openai" | "anthropic" | "embedded";
  api?: Api;
  /** Whether the id is the path of a file. */
  takesPath?: true;
  /** The ways to get a belief from it. The first is the default. */
  methods: readonly ElicitMethod[];
}

/** A service that speaks OpenAI's Chat Completions. */
function compatible(api: Api): Provider {
  return { kind: "live", protocol: "openai", api, methods: ["stated", "logprobs", "samples"] };
}

export const PROVIDERS: Readonly<Record<string, Provider>> = {
  openai: {
    kind: "live",
    protocol: "openai",
    api: {
      prefix: "OPENAI",
      address: "https://api.openai.com/v1",
      priceList: "openai",
      limitField: "max_completion_tokens",
      hasBatches: true,
    },
    methods: ELICIT_METHODS,
  },
  anthropic: {
    kind: "live",
    protocol: "anthropic",
    api: { prefix: "ANTHROPIC", address: "https://api.anthropic.com", priceList: "anthropic", hasBatches: true },
    methods: ["stated", "samples"],
  },
  gemini: compatible({
    prefix: "GEMINI",
    address: "https://generativelanguage.googleapis.com/v1beta/openai",
    priceList: "google",
    limitField: "max_tokens",
    reusesNames: true,
  }),
  openrouter: compatible({
    prefix: "OPENROUTER",
    address: "https://openrouter.ai/api/v1",
    priceList: "openrouter",
    limitField: "max_tokens",
    servesOpenModels: true,
    reportsCost: true,
    reusesNames: true,
  }),
  deepseek: compatible({
    prefix: "DEEPSEEK",
    address: "https://api.deepseek.com",
    priceList: "deepseek",
    limitField: "max_tokens",
    reusesNames: true,
  }),
  azure: compatible({
    prefix: "AZURE_OPENAI",
    hosts: /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/,
    addressVariable: "AZURE_OPENAI_ENDPOINT",
    path: "/openai/v1",
    priceList: "azure",
    limitField: "max_completion_tokens",
  }),
  ollama: compatible({
    prefix: "OLLAMA",
    address: "http://127.0.0.1:11434/v1",
    path: "/v1",
    limitField: "max_tokens",
    servesOpenModels: true,
  }),
  // Embedded models are mostly too small to state probabilities, and always have logprobs.
  local: { kind: "live", protocol: "embedded", takesPath: true, methods: ["logprobs", "stated", "samples"] },
  swarm: { kind: "nested", takesPath: true, methods: [] },
  panel: { kind: "recorded", methods: [] },
  sim: { kind: "simulated", methods: [] },
};

export const APIS: readonly Api[] = Object.values(PROVIDERS).flatMap(({ api }) => api ?? []);

/** Any other spec names a program's own model. */
const OWN: Provider = { kind: "live", methods: ELICIT_METHODS };

type Named = Pick<ModelConfig, "model" | "name">;

/** `openai:gpt-6-luna` is the provider `openai` and the id `gpt-6-luna`. */
export function splitSpec(spec: string): { provider: string; id: string } {
  const colon = spec.indexOf(":");
  return colon < 0 ? { provider: spec, id: "" } : { provider: spec.slice(0, colon), id: spec.slice(colon + 1) };
}

export function providerOf({ model }: Named): Provider {
  return lookUp(PROVIDERS, splitSpec(model).provider) ?? OWN;
}

/** A model's name on the ledger, which holds no paths and no addresses. */
export function modelName(config: Named): string {
  const { provider, id } = splitSpec(config.model);
  const file = isEmbedded(config) ? basename(id, ".gguf") : parse(id).name;
  return config.name ?? (providerOf(config).takesPath ? `${provider}:${file}` : config.model);
}

export const isBehindApi = (config: Named): boolean => providerOf(config).api !== undefined;

export const isEmbedded = (config: Named): boolean => providerOf(config).protocol === "embedded";

export const isRecorded = (config: Named): boolean => providerOf(config).kind === "recorded";

/** Whether its agents have no prompt, and call no model. */
export const isPromptless = (config: Named): boolean => isRecorded(config) || providerOf(config).kind === "simulated";

/** The simulation whose agents perceive the answer through noise, and read nothing. */
export const NOISY = "sim:noisy";

/** Whether its agents say the same in every round. */
export const ignoresBoard = (config: Named): boolean => isRecorded(config) || config.model === NOISY;
