import { availableParallelism } from "node:os";
import type { ChatHistoryItem, GbnfJsonObjectSchema, LlamaContextSequence, Token } from "node-llama-cpp";
import { maxBy } from "../../base/collections.ts";
import { sum } from "../../base/numbers.ts";
import type { Model, Reply, Request } from "../model.ts";
import { type ModelConfig, splitSpec } from "../settings.ts";
import { llamaLibrary, weightsPath } from "./weights.ts";

const CONTEXT_TOKENS = 4096;
const DEFAULT_MAX_TOKENS = 256;
/** Each holds the evaluated prompt of one recent agent. */
const SEQUENCES = 6;

async function readLabels(sequence: LlamaContextSequence, prompt: Token[], labels: readonly string[]): Promise<Reply> {
  const variants = labels.map((label) =>
    [label, ` ${label}`].map((text) => sequence.model.tokenize(text)).flatMap((t) => (t.length === 1 ? t : [])),
  );
  await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
  const cachedTokens = sequence.nextTokenIndex;
  const generateNext = { logits: { filter: { tokens: variants.flat(), includeMax: true } }, totalLogitWeight: true };
  const outputs = await sequence.controlledEvaluate([
    ...prompt.slice(cachedTokens, -1),
    [prompt[prompt.length - 1], { generateNext }],
  ]);
  const { logits = new Map<Token, number>(), totalLogitWeight = 1 } = outputs.at(-1)?.next ?? {};
  const top = Math.max(...logits.values());
  const labelProbabilities = variants.map(
    (tokens) =>
      sum([...new Set(tokens)].map((token) => Math.exp((logits.get(token) ?? -Infinity) - top))) / totalLogitWeight,
  );
  return {
    text: labels[labelProbabilities.indexOf(Math.max(...labelProbabilities))],
    stop: "end",
    labelProbabilities,
    usage: { inputTokens: prompt.length, outputTokens: 1, cachedTokens },
  };
}

/** A GGUF model in this process. It takes one call at a time. */
export async function localModel(config: ModelConfig): Promise<Model> {
  const modelPath = await weightsPath(splitSpec(config.model).id);
  const { getLlama, LlamaChat, LlamaLogLevel, resolveChatWrapper } = await llamaLibrary();
  const llama = await getLlama({ build: "never", logLevel: LlamaLogLevel.error });
  const model = await llama.loadModel({ modelPath });
  const chatWrapper = resolveChatWrapper(model);
  // The library's own default asks for more threads than a small machine has, and is many times slower there.
  const threads = config.threads ?? Math.min(llama.cpuMathCores, availableParallelism());
  const context = await model.createContext({ contextSize: { max: CONTEXT_TOKENS }, sequences: SEQUENCES, threads });
  const seats = Array.from({ length: SEQUENCES }, () => ({ sequence: context.getSequence(), system: "", usedAt: 0 }));
  let calls = 0;

  function sequenceFor(system: string): LlamaContextSequence {
    const seat = maxBy(seats, (seat) => (seat.system === system ? Infinity : -seat.usedAt)) ?? seats[0];
    return Object.assign(seat, { system, usedAt: ++calls }).sequence;
  }

  return async ({ system, user, format }: Request, signal) => {
    const chatHistory: ChatHistoryItem[] = [
      { type: "system", text: system },
      { type: "user", text: user },
      { type: "model", response: [] },
    ];
    const prompt = chatWrapper.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);
    const sequence = sequenceFor(system);
    const room = sequence.contextSize - prompt.length - 1;
    if (room < 1) return { text: "", stop: "truncated", usage: { inputTokens: prompt.length, outputTokens: 0 } };
    if (format.kind === "label") return readLabels(sequence, prompt, format.labels);

    const chat = new LlamaChat({ contextSequence: sequence, chatWrapper });
    const { response, metadata } = await chat.generateResponse(chatHistory, {
      signal,
      temperature: config.temperature,
      maxTokens: Math.min(room, config.maxTokens ?? DEFAULT_MAX_TOKENS),
      grammar:
        format.kind === "json"
          ? await llama.createGrammarForJsonSchema(format.schema as unknown as GbnfJsonObjectSchema)
          : undefined,
    });
    chat.dispose();
    return {
      text: response,
      stop: metadata.stopReason === "maxTokens" ? "truncated" : "end",
      usage: { inputTokens: prompt.length, outputTokens: model.tokenize(response).length },
    };
  };
}
