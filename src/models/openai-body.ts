import type OpenAI from "openai";
import { promptParts } from "./images.ts";
import type { Endpoint } from "./keys.ts";
import type { Request } from "./model.ts";
import { splitSpec } from "./providers.ts";
import { schemaFor, splitForCache, withExtraFields } from "./request-body.ts";
import type { ModelConfig } from "./settings.ts";

type Body = OpenAI.ChatCompletionCreateParamsNonStreaming;

/** What a server may object to, and the words that it does so in. */
export const OBJECTIONS = {
  schema: /response_format|json_schema|structured output/i,
  olderLimitName:
    /'max_tokens' is not supported|^(?=.*max_tokens)(?=.*max_completion_tokens).*(same time|both|together)|unsupported parameter: .?max_tokens/is,
  limitName: /^(?=.*max_completion_tokens).*(unsupported|not supported|unknown|unrecognized|extra|not permitted)/is,
  templateSwitch: /chat_template_kwargs/i,
  noEffort: /reasoning.?effort|thinking/i,
  continuation: /continue_final_message|add_generation_prompt/i,
  cue: /prefill|(last|final) (message|role)|(end|ending) with/i,
  limit: /max_(completion_)?tokens is too large/i,
  manyLogprobs: /top_logprobs/i,
  breakpoints: /prompt_cache/i,
};

type Conceded = ReadonlySet<keyof typeof OBJECTIONS>;

/** The longest reply of the models before GPT-4o. */
const OLDER_MODELS_LIMIT = 4096;
/** From GPT-5.1 on, logprobs come only with reasoning off. */
const REASONS_BY_DEFAULT = /^gpt-(5\.|[6-9])/;
/** From GPT-5.6 on, a prompt is written to the cache at 1.25 times the price, up to a breakpoint or else whole. */
const CHARGES_FOR_CACHING = /^gpt-(5\.[6-9]|[6-9])/;

/**
 * Switches thinking off, and opens the reply. Compatible servers have no one way to do either: llama.cpp and vLLM pass
 * a switch to the template, and Ollama takes an effort. vLLM must be told to go on with the last message.
 */
function opened(body: Body, cue: string, conceded: Conceded): Body {
  const unless = (name: keyof typeof OBJECTIONS, fields: object): object => (conceded.has(name) ? {} : fields);
  const continuation = unless("continuation", { continue_final_message: true, add_generation_prompt: false });
  return {
    ...body,
    ...unless("templateSwitch", { chat_template_kwargs: { enable_thinking: false } }),
    ...unless("noEffort", { reasoning_effort: "none" }),
    ...unless("cue", { ...continuation, messages: [...body.messages, { role: "assistant", content: cue }] }),
  };
}

/** Where the prompt `isMarked`, only what later calls repeat is cached. */
export function messagesOf(request: Request, isMarked = false): Body["messages"] {
  const { system, user, images } = request;
  const [stable, rest] = isMarked ? splitForCache(request) : ["", user];
  const cached = (text: string) => ({ type: "text", text, prompt_cache_breakpoint: { mode: "explicit" } }) as const;
  const parts = () =>
    promptParts([stable, rest], images).map((part) => {
      if ("image" in part) return { type: "image_url", image_url: { url: part.image.url } } as const;
      return part.endsStable ? cached(part.text) : ({ type: "text", text: part.text } as const);
    });
  return [
    { role: "system", content: isMarked && system ? [cached(system)] : system },
    { role: "user", content: stable || images ? parts() : user },
  ];
}

/** Many servers ignore one of the limit's two names in silence, so one that we do not know gets both. */
function limitFields({ api }: Endpoint, conceded: Conceded): string[] {
  if (conceded.has("limitName")) return ["max_tokens"];
  if (conceded.has("olderLimitName")) return ["max_completion_tokens"];
  return api?.limitField ? [api.limitField] : ["max_completion_tokens", "max_tokens"];
}

/** The body of a request for a chat completion, direct or in a batch. */
export function chatBody(config: ModelConfig, endpoint: Endpoint, request: Request, conceded: Conceded): Body {
  const { id } = splitSpec(config.model);
  const isLowered = conceded.has("limit") && config.maxTokens === undefined;
  const maxTokens = isLowered ? Math.min(OLDER_MODELS_LIMIT, request.maxTokens ?? Infinity) : request.maxTokens;
  const isMarked = CHARGES_FOR_CACHING.test(id) && !conceded.has("breakpoints");
  const schema = conceded.has("schema") ? undefined : schemaFor(request, isMarked);
  const body: Body = {
    model: id,
    messages: messagesOf(request, isMarked),
    temperature: config.temperature,
    reasoning_effort: config.effort as OpenAI.ReasoningEffort | undefined,
    ...Object.fromEntries(limitFields(endpoint, conceded).map((name) => [name, maxTokens])),
    prompt_cache_options: isMarked ? { mode: "explicit" } : undefined,
    response_format: schema && { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
  };
  if (request.format.kind === "label") {
    Object.assign(body, { logprobs: true, top_logprobs: conceded.has("manyLogprobs") ? 5 : 20 });
    if (REASONS_BY_DEFAULT.test(id)) body.reasoning_effort ??= "none";
  }
  // The vendors' own services take none of the switches.
  const takesCue = !endpoint.api || endpoint.api.servesOpenModels;
  const cue = takesCue && (config.effort ?? "none") === "none" ? request.cue : undefined;
  return withExtraFields(cue ? opened(body, cue, conceded) : body, config);
}
