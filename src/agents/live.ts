import { randomStream } from "../base/random.ts";
import { type Belief, topOption } from "../belief/belief.ts";
import type { Line } from "../models/switchboard.ts";
import type { Identity } from "./agent.ts";
import type { Elicitor } from "./elicit.ts";
import { inTaskOrder, type Lineup, lineUp } from "./lineup.ts";
import { type Prompts, render } from "./prompts.ts";
import { propose } from "./propose.ts";
import type { Respondent, View } from "./respondent.ts";

export interface LiveParts {
  line: Line;
  elicitor: Elicitor;
  prompts: Prompts;
  seed: number;
}

/** Letters mean nothing between agents, so a belief is told by the text of its top option. */
function opinionOf(belief: Belief, options: readonly string[]): object {
  const top = topOption(belief);
  return { choice: JSON.stringify(options[top]), percent: Math.round(100 * belief[top]) };
}

function promptOf(prompts: Prompts, agent: Identity, view: View, lineup: Lineup): { system: string; user: string } {
  const { question, board, notice } = view;
  // As JSON, a post stays on one line and inside its quotation marks, whatever its text.
  const posts = board.posts.map(({ author, belief, argument }) => ({
    author,
    opinion: belief && opinionOf(belief, question.options),
    argument: argument && JSON.stringify(argument),
  }));
  return {
    system: render(prompts, "system", { prior: agent.prior }),
    user: render(prompts, "question", {
      question: question.text,
      options: lineup,
      evidence: board.evidence,
      posts,
      notices: notice?.lines,
    }),
  };
}

/** A model with a prior in its prompt. */
export function liveRespondent({ line, elicitor, prompts, seed }: LiveParts): Respondent {
  return {
    async respond(agent, view) {
      const { question, round, position } = view;
      const lineup = lineUp(question.options, randomStream(seed, "options", question.id, agent.id));
      const elicited = await elicitor.elicit({
        caller: { agent: agent.id, question: question.id, round, purpose: "belief" },
        position,
        ...promptOf(prompts, agent, view, lineup),
        labels: lineup.map(({ label }) => label),
        fields: { explanation: { type: "string" } },
      });
      const { calls, digest } = elicited;
      if (elicited.failure !== undefined) return { kind: "failed", reason: elicited.failure, calls, digest };
      const argument = elicited.fields?.explanation;
      const draft = typeof argument === "string" ? { argument } : undefined;
      return { kind: "report", belief: inTaskOrder(lineup, elicited.probabilities), draft, calls, digest };
    },
    propose: (agent, view) =>
      propose(line, prompts, {
        caller: { agent: agent.id, question: view.question.id, round: view.round, purpose: "proposal" },
        position: view.position,
        ...promptOf(prompts, agent, view, []),
      }),
  };
}
