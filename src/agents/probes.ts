import { hashOf } from "../base/hash.ts";
import { sum } from "../base/numbers.ts";
import { randomStream } from "../base/random.ts";
import { type Belief, ballot } from "../belief/belief.ts";
import { refersToOthers } from "./lineup.ts";
import { type Prompts, render } from "./prompts.ts";
import type { Flips, Respondent, Turn, View } from "./respondent.ts";

/** Moves every item on by one place. */
export function rotated<T>(items: readonly T[]): T[] {
  return [...items.slice(1), items[0]];
}

/** Whether a question is one of those whose sealed turns are probed. */
export function isProbed({ probes, seed }: { probes: number; seed: number }, id: string): boolean {
  return randomStream(seed, "probe", id)() < probes;
}

/** Whether no option is at the top of both beliefs. It is unknown where the probe failed. */
function hasFlipped(belief: Belief, probe: Turn | undefined): boolean | undefined {
  if (probe?.kind !== "report") return undefined;
  const votes = ballot(probe.belief);
  return !ballot(belief).some((vote, option) => vote > 0 && votes[option] > 0);
}

/**
 * Measures robustness. On a share of the questions, an agent's sealed turn is taken twice more: with every option
 * moved, and with an idle sentence before the question. The probes are counted as calls, and reach no pool or rating.
 */
export function withProbes(
  live: Respondent,
  { probes, seed }: { probes: number; seed: number },
  prompts: Prompts,
): Respondent {
  if (probes === 0) return live;
  return {
    ...live,
    async respond(agent, view) {
      const { id, text, options } = view.question;
      if (view.round !== 1 || !isProbed({ probes, seed }, id)) return live.respond(agent, view);
      const ask = (change: Partial<View["question"]>): Turn | Promise<Turn> =>
        live.respond(agent, { ...view, question: { ...view.question, ...change } });
      const moved = rotated(options);
      const canMove = !refersToOthers(options) && moved[0] !== options[0];
      const turns = await Promise.all([
        ask({}),
        ask({ text: render(prompts, "perturbed", { question: text }) }),
        canMove ? ask({ options: moved }) : undefined,
      ]);
      const [turn, perturbed, reordered] = turns;
      const receipt = {
        calls: sum(turns.map((taken) => taken?.calls ?? 0)),
        digest: hashOf(turns.map((taken) => taken?.digest)).slice(0, 16),
      };
      if (turn.kind !== "report") return { ...turn, ...receipt };
      const flips: Flips = {
        reordered: hasFlipped(rotated(turn.belief), reordered),
        perturbed: hasFlipped(turn.belief, perturbed),
      };
      return { ...turn, ...receipt, flips };
    },
  };
}
