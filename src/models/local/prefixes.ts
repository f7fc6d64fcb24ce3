import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { LlamaContextSequence, Token } from "node-llama-cpp";
import { maxBy } from "../../base/collections.ts";
import { sum } from "../../base/numbers.ts";

/** Evaluated prompts, kept so that a later prompt is evaluated only from where it differs. */
export interface Prefixes {
  /** Leaves the sequence holding the longest known prefix of these tokens, and returns its length. */
  restore(tokens: Token[]): Promise<number>;
  /** Keeps what the sequence now holds, in place of what was kept for this agent. */
  keep(agent: string): Promise<void>;
}

const MOST_BYTES = 2 ** 30;
/** Loading a state takes about as long as evaluating this many tokens. */
const LOAD_TOKENS = 4;

function sharedLength(a: readonly Token[], b: readonly Token[]): number {
  const firstDifference = a.findIndex((token, index) => token !== b[index]);
  return firstDifference < 0 ? a.length : firstDifference;
}

/** States wait in temporary files. A sequence for each agent would take a whole context's memory each. */
export function keptPrefixes(sequence: LlamaContextSequence): Prefixes {
  const folder = mkdtempSync(join(tmpdir(), "credence-prefixes-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  /** The oldest comes first. */
  const states = new Map<string, { tokens: Token[]; path: string; bytes: number }>();
  let serial = 0;

  function forget(agent: string): void {
    const state = states.get(agent);
    if (state) rmSync(state.path);
    states.delete(agent);
  }

  return {
    async restore(tokens) {
      const best = maxBy(states.values(), (state) => sharedLength(state.tokens, tokens));
      if (best && sharedLength(best.tokens, tokens) > sharedLength(sequence.contextTokens, tokens) + LOAD_TOKENS) {
        await sequence.clearHistory();
        // The risk is in loading another model's state, and this one is our own.
        await sequence.loadStateFromFile(best.path, { acceptRisk: true });
      }
      await sequence.adaptStateToTokens(tokens, false);
      return sequence.nextTokenIndex;
    },
    async keep(agent) {
      forget(agent);
      const path = join(folder, String(serial++));
      const { fileSize } = await sequence.saveStateToFile(path);
      states.set(agent, { tokens: sequence.contextTokens, path, bytes: fileSize });
      for (const oldest of states.keys()) {
        if (sum([...states.values()].map(({ bytes }) => bytes)) > MOST_BYTES) forget(oldest);
      }
    },
  };
}
