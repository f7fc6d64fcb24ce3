import { sum } from "../base/numbers.ts";
import { type Belief, flooredLog } from "../belief/belief.ts";
import type { Question } from "../tasks/question.ts";
import { posterior } from "../tasks/world.ts";

function divergence(after: Belief, before: Belief): number {
  return Math.max(0, sum(after.map((chance, option) => chance * (flooredLog(chance) - flooredLog(before[option])))));
}

/**
 * The share of an agent's news that came from tools. Where facts and results arrive together, they are weighed by how
 * far each moves the exact posterior, facts first, and equally where the task's world is unknown.
 */
export function shareFromTools(
  { world, options }: Question,
  known: () => readonly string[],
  facts: readonly string[],
  results: readonly string[],
): number {
  if (facts.length === 0 || results.length === 0) return Number(facts.length === 0);
  if (!world) return 0.5;
  const all = known();
  const without = (news: readonly string[]): Belief =>
    posterior(
      world,
      all.filter((sentence) => !news.includes(sentence)),
      options.length,
    );
  const byFacts = divergence(without(results), without([...facts, ...results]));
  const byResults = divergence(without([]), without(results));
  return byFacts + byResults > 0 ? byResults / (byFacts + byResults) : 0.5;
}
