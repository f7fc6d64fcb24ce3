import type { Agent, Identity } from "../agents/agent.ts";
import type { Respondent, Turn, View } from "../agents/respondent.ts";
import { maxBy } from "../base/collections.ts";
import { UserError } from "../base/errors.ts";
import { hashOf } from "../base/hash.ts";
import { sum } from "../base/numbers.ts";
import { topOption } from "../belief/belief.ts";
import { conclude } from "../engine/conclude.ts";
import { beliefOf, deliberate } from "../engine/deliberate.ts";
import type { Blueprint } from "../engine/folder.ts";
import type { Muster } from "../engine/phases.ts";
import type { CheckedSettings } from "../engine/settings.ts";
import { MOST_AGENTS } from "../evolution/settings.ts";
import { type ModelConfig, modelName, splitSpec } from "../models/settings.ts";
import { canonicalAnswer } from "../tasks/free-answers.ts";
import { readSettings } from "./swarm-file.ts";

const DEEPEST = 3;

function headcount({ founders, nested }: Blueprint): number {
  const sizes = new Map(Object.entries(nested ?? {}).map(([name, inner]) => [name, headcount(inner)]));
  return sum(founders.map(({ model }) => sizes.get(model) ?? 1));
}

/**
 * Reads the file of each `swarm:PATH` model, so that a run's folder holds all of it. `within` lists the files that
 * enclose these models, and `design` makes a blueprint of one file's settings.
 */
export async function nestedBlueprints(
  { models, seed }: { models: readonly ModelConfig[]; seed: number },
  within: readonly string[],
  design: (settings: CheckedSettings, within: readonly string[]) => Promise<Blueprint>,
): Promise<Blueprint["nested"]> {
  const entries: [string, Blueprint][] = [];
  for (const config of models) {
    const { provider, id: path } = splitSpec(config.model);
    if (provider !== "swarm") continue;
    if (within.includes(path)) throw new UserError(`${path} is nested in itself. Take it out of its own models.`);
    if (within.length >= DEEPEST) throw new UserError(`${path} is too deep. Swarms nest ${DEEPEST} deep at most.`);
    const settings = readSettings(path, { seed, evolution: "off", holdout: 0, probes: 0 });
    const blueprint = await design(settings, [...within, path]).catch((cause) => {
      throw cause instanceof UserError ? new UserError(`In ${path}: ${cause.message}`, { cause }) : cause;
    });
    if (headcount(blueprint) > MOST_AGENTS) throw new UserError(`${path} holds more than ${MOST_AGENTS} agents.`);
    entries.push([modelName(config), blueprint]);
  }
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** A member sees all that its swarm sees, beside its own board. Its rounds count on, so that no two calls look alike. */
function memberView(outer: View, inner: View, rounds: number): View {
  const both = <Key extends "posts" | "testimony" | "observations">(key: Key): View["board"][Key] =>
    [...outer.board[key], ...inner.board[key]] as View["board"][Key];
  return {
    ...inner,
    round: (outer.round - 1) * rounds + inner.round,
    isLastRound: outer.isLastRound && inner.isLastRound,
    previous: inner.previous ?? outer.previous,
    board: {
      ...outer.board,
      posts: both("posts"),
      testimony: both("testimony"),
      observations: both("observations"),
      tools: (inner.isLastRound ? outer : inner).board.tools,
    },
  };
}

/**
 * A whole swarm as one agent of another (swarm paper, §11.1). Its prior is added to each member's. It learns nothing
 * within: its turns end in no fixed order, so what it had learned by then would depend on timing.
 */
export function nestedRespondent({ settings, founders }: Blueprint, muster: Muster): Respondent {
  const membersOf = (whole: Identity): Agent[] =>
    founders.map((member) => ({
      ...member,
      id: `${whole.id}/${member.id}`,
      prior: `${member.prior} ${whole.prior}`.trim(),
    }));

  return {
    async respond(whole, view): Promise<Turn> {
      const swarm = muster(membersOf(whole), settings);
      const respondent: Respondent = {
        respond: (member, inner) => swarm.respondent.respond(member, memberView(view, inner, settings.rounds)),
      };
      const deliberation = await deliberate({ ...swarm, respondent }, view.question, view.position);
      const { collective, unanswered, calls, rounds } = conclude(swarm, deliberation).event;
      const receipt = { calls, digest: hashOf(rounds.flat().map(({ digest }) => digest)).slice(0, 16) };
      if (unanswered) {
        const reason = rounds.flat().find(({ failure }) => failure)?.failure;
        return reason ? { kind: "failed", reason, ...receipt } : { kind: "absent", ...receipt };
      }
      // The member that is surest of the swarm's choice speaks for it. Its links lead to posts that stay inside.
      const turns = deliberation.rounds[rounds.length - 1].map(({ turn }) => turn);
      const speaker = maxBy(turns, (turn) => beliefOf(turn)?.[topOption(collective)] ?? -1);
      const draft = speaker?.kind === "report" ? speaker.draft : undefined;
      return { kind: "report", belief: collective, draft: draft && { ...draft, links: undefined }, ...receipt };
    },

    async propose(whole, view) {
      const members = membersOf(whole);
      const { respondent } = muster(members, settings);
      const proposals = await Promise.all(members.map((member) => respondent.propose?.(member, view)));
      const answers = proposals.flatMap((proposal) => proposal?.answer ?? []);
      const spellings = answers.map(canonicalAnswer);
      return {
        answer: maxBy(answers, (answer) => spellings.filter((other) => other === canonicalAnswer(answer)).length),
        failure: answers.length > 0 ? undefined : proposals.find((proposal) => proposal?.failure)?.failure,
        calls: sum(proposals.map((proposal) => proposal?.calls ?? 0)),
        digest: hashOf(proposals.map((proposal) => proposal?.digest)).slice(0, 16),
      };
    },
  };
}
