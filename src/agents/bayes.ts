import { maxBy } from "../base/collections.ts";
import { UserError } from "../base/errors.ts";
import { route } from "../board/routing.ts";
import type { TaskRow } from "../tasks/task.ts";
import { posterior } from "../tasks/world.ts";
import type { Respondent } from "./respondent.ts";

const ONE_QUERY = { queriesLeft: 1, roundsLeft: 1 };

/** An exact Bayesian on the sentences in its own view. It gives opinions no weight: they have no likelihood. */
const exactBayesian: Respondent = {
  respond(_agent, { question: { world, options }, board }) {
    if (!world) return { kind: "absent", calls: 0 };
    const sentences = [
      ...board.evidence,
      ...board.testimony.map(({ text }) => text),
      ...board.observations.flatMap(({ result }) => result ?? []),
    ];
    const belief = posterior(world, sentences, options.length);
    const prospects = board.tools.flatMap((offer) => route(offer, world, { sentences, belief }, ONE_QUERY));
    const best = maxBy(prospects, ({ bits }) => bits);
    return { kind: "report", belief, draft: best && { query: { tool: best.tool, input: best.input } }, calls: 1 };
  },
};

/** `sim:bayes`, once it is clear that it can take these rows. It keeps nothing of them. */
export function bayesRespondent(rows: readonly TaskRow[]): Respondent {
  const unknown = rows.find(({ world }) => !world);
  if (!unknown) return exactBayesian;
  throw new UserError(
    `sim:bayes needs a question's likelihoods, and ${unknown.id} has no "world". Use a gen: task, or sim:noisy.`,
  );
}
