/** Which call this is. Two calls never share a reply unless all of it agrees, so clones do not look like a consensus. */
export interface Caller {
  agent: string;
  question: string;
  round: number;
  /** What the call is for, such as `belief`, `repair` or `mutation`. */
  purpose: string;
  sample?: number;
}

export type ReplyFormat =
  | { kind: "text" }
  | { kind: "json"; schema: Record<string, unknown> }
  /** One token, and the probabilities that the model gave to each label in its place. */
  | { kind: "label"; labels: readonly string[] };

export interface Request {
  caller: Caller;
  /** The question's place in the run. The oldest question goes first, and it changes no reply. */
  position: number;
  system: string;
  user: string;
  format: ReplyFormat;
}

/** Cached tokens are a part of the input tokens, and reasoning tokens a part of the output tokens. */
export interface Usage {
  inputTokens: number;
  outputTokens: number;
  cachedTokens?: number;
  cacheWriteTokens?: number;
  reasoningTokens?: number;
}

export interface Reply {
  text: string;
  stop: "end" | "truncated" | "refused";
  /** For the label format: each label's share of the whole vocabulary's probability. */
  labelProbabilities?: number[];
  usage: Usage;
  /** Absent where the price is unknown. */
  costUsd?: number;
}

/** One call. It throws only where there is no reply at all; a refusal is a reply. */
export type Model = (request: Request, signal: AbortSignal) => Promise<Reply>;
