import { type Random, shuffled } from "../../base/random.ts";
import type { TaskRow } from "../task.ts";
import type { TaskTool } from "../task-tools.ts";
import { drawIndex, type World } from "../world.ts";

/** Something that can be observed: each sentence that it may come to, with its probability in each state. */
export type Observable = Record<string, number[]>;

/** A question before its truth is drawn, so that nothing in it can give the answer away. */
export interface Scenario {
  question: string;
  options: string[];
  /** The option that each of the equally likely states makes right. By default, each option is one state. */
  states?: number[];
  clues: Observable[];
  /** Splits the clues' sentences into shares. By default, each is one share. */
  deal?(facts: string[], world: World): string[][];
  tool?: Omit<TaskTool, "queries"> & { queries: Record<string, Observable> };
}

export type Generator = (random: Random) => Scenario;

/** Draws the state, and then everything observable from its likelihood. That makes the posterior exact. */
export function realize(scenario: Scenario, random: Random): Omit<TaskRow, "id"> {
  const { question, options, states = options.map((_, option) => option), clues, deal, tool } = scenario;
  const world: World = {
    options: states,
    prior: states.map(() => 1 / states.length),
    likelihoods: Object.assign({}, ...clues, ...Object.values(tool?.queries ?? {})),
  };
  const state = drawIndex(world.prior, random);
  function observe(observable: Observable): string {
    const chances = Object.values(observable).map((likelihood) => likelihood[state]);
    return Object.keys(observable)[drawIndex(chances, random)];
  }
  const facts = clues.map(observe);
  const queries = Object.entries(tool?.queries ?? {}).map(([input, observable]) => ({
    input,
    result: observe(observable),
    outcomes: Object.keys(observable),
  }));
  return {
    question,
    options,
    answer: states[state],
    evidence: deal?.(facts, world) ?? facts.map((fact) => [fact]),
    tools: tool && [{ ...tool, queries }],
    world,
  };
}

/** An observable with two outcomes, from the probability of the first in each state. */
export function either(first: string, second: string, chances: readonly number[]): Observable {
  return { [first]: [...chances], [second]: chances.map((chance) => Number((1 - chance).toFixed(12))) };
}

export function sample<T>(items: readonly T[], count: number, random: Random): T[] {
  return shuffled(items, random).slice(0, count);
}
