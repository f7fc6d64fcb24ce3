import { randomStream } from "../base/random.ts";

/** A program's own model for four options. Its reply depends on the prompt alone. */
export async function scriptedModel({ system, user, format }) {
  const random = randomStream(0, system, user);
  const probabilities = { A: random(), B: random(), C: random(), D: random() };
  const text =
    format.kind === "json"
      ? JSON.stringify({ explanation: "A hunch.", probabilities })
      : "Weigh each option on its own merits before you compare them.";
  return { text, stop: "end", usage: { inputTokens: 90, outputTokens: 30 }, costUsd: 0.001 };
}
