import type { LlamaContextSequence, Token } from "node-llama-cpp";
import { sum } from "../../base/numbers.ts";

/** Evaluates the rest of a prompt, and gives each label's probability as the next token, `A` and ` A` together. */
export async function labelProbabilities(
  sequence: LlamaContextSequence,
  prompt: readonly Token[],
  labels: readonly string[],
): Promise<number[]> {
  const variants = labels.map((label) => {
    const spellings = [label, ` ${label}`].map((text) => sequence.model.tokenize(text));
    return [...new Set(spellings.filter((tokens) => tokens.length === 1).flat())];
  });
  const generateNext = { logits: { filter: { tokens: variants.flat(), includeMax: true } }, totalLogitWeight: true };
  const outputs = await sequence.controlledEvaluate([
    ...prompt.slice(sequence.nextTokenIndex, -1),
    [prompt[prompt.length - 1], { generateNext }],
  ]);
  const { logits = new Map<Token, number>(), totalLogitWeight = 1 } = outputs.at(-1)?.next ?? {};
  const top = Math.max(...logits.values());
  const probabilityOf = (token: Token): number => Math.exp((logits.get(token) ?? -Infinity) - top) / totalLogitWeight;
  return variants.map((tokens) => sum(tokens.map(probabilityOf)));
}
