import { hashOf } from "../base/hash.ts";
import { normalStream, randomStream } from "../base/random.ts";
import { indexAmongProposals } from "./free-answers.ts";
import type { Question } from "./question.ts";
import type { TaskRow } from "./task.ts";

/** The only holder of answers. */
export interface Oracle {
  /** One hash of the whole answer key. */
  readonly commitment: string;
  /** The index of the right option, or undefined where the answer is not known yet. */
  answer(question: Pick<Question, "id" | "options">): number | undefined;
}

export function createOracle(rows: readonly TaskRow[]): Oracle {
  const answers = new Map(rows.map((row) => [row.id, row.answer]));
  return {
    commitment: hashOf([...answers]),
    answer({ id, options }) {
      const answer = answers.get(id);
      return typeof answer === "string" ? indexAmongProposals(answer, options) : answer;
    },
  };
}

/** What a simulated agent of some skill perceives of a question: one number for each option. */
export type Signals = (question: Question, agentId: string, skill: number) => number[];

const MISLEADING_SHARE = 0.1;

/**
 * A standard normal draw for each option, plus the skill on the right one. On a tenth of the questions the skill goes
 * on one wrong option for everyone. Where there is no answer yet, it is noise alone.
 */
export function noisySignals(oracle: Oracle, seed: number): Signals {
  const favourites = new WeakMap<Question, number>();
  function favouredOption(question: Question): number {
    const answer = oracle.answer(question);
    if (answer === undefined) return -1;
    const random = randomStream(seed, "misleading", question.id);
    if (random() >= MISLEADING_SHARE) return answer;
    const count = question.options.length;
    return (answer + 1 + Math.floor(random() * (count - 1))) % count;
  }
  return (question, agentId, skill) => {
    const favoured = favourites.get(question) ?? favouredOption(question);
    favourites.set(question, favoured);
    const draw = normalStream(randomStream(seed, "signal", question.id, agentId));
    return question.options.map((_, option) => draw() + (option === favoured ? skill : 0));
  };
}
