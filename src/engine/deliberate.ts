import type { Agent } from "../agents/agent.ts";
import type { Turn, View } from "../agents/respondent.ts";
import type { Belief } from "../belief/belief.ts";
import type { Board } from "../board/board.ts";
import type { Hearing } from "../governance/governor.ts";
import type { Asker } from "../pool/pool.ts";
import { optionsFromProposals } from "../tasks/free-answers.ts";
import type { Question } from "../tasks/question.ts";
import type { BeliefEvent } from "./events.ts";
import type { Swarm } from "./swarm.ts";

export type Round = { agent: Agent; turn: Turn }[];

/** Every call that one question took. */
export interface Deliberation {
  /** With its options, which for a free-answer question are the proposals. */
  question: Question;
  position: number;
  proposed?: BeliefEvent["proposed"];
  rounds: Round[];
  unasked: number;
  board: Board;
  hearing: Hearing;
}

export function beliefOf(turn: Turn | undefined): Belief | undefined {
  return turn?.kind === "report" ? turn.belief : undefined;
}

/** Holds one question's rounds. It reads the swarm's state before its first `await`, and never again. */
export async function deliberate(swarm: Swarm, question: Question, position: number): Promise<Deliberation> {
  const { settings, respondent, population } = swarm;
  const living = population.living().length;
  const onDuty = population.rota(position);
  const hearing = swarm.governor.convene(question, position, onDuty);
  const seated = onDuty.filter(({ id }) => hearing.seats(id));
  const ids = seated.map(({ id }) => id);
  const board = swarm.forum.open(question, seated, hearing.gate);
  const asker = swarm.pool.asker?.(seated, question);

  let visible: View["question"] = {
    id: question.id,
    text: question.text,
    options: question.options,
    topic: question.topic,
    world: question.world,
  };
  const latest = new Map<string, Belief | undefined>();

  function viewOf({ id }: Agent, round: number): View {
    return {
      question: visible,
      position,
      round,
      isLastRound: round === settings.rounds,
      previous: latest.get(id),
      board: board.read(id),
      notice: hearing.notice(id),
    };
  }

  async function gatherProposals(): Promise<NonNullable<BeliefEvent["proposed"]>> {
    const proposals = await Promise.all(seated.map((agent) => respondent.propose?.(agent, viewOf(agent, 0))));
    const by = proposals.flatMap((proposal, seat) => (proposal ? [{ agent: ids[seat], ...proposal }] : []));
    return { options: optionsFromProposals(by.flatMap(({ answer }) => answer ?? [])), by };
  }

  async function ask(agents: readonly Agent[], round: number): Promise<Round> {
    const turns = await Promise.all(agents.map((agent) => respondent.respond(agent, viewOf(agent, round))));
    return agents.map((agent, seat) => {
      latest.set(agent.id, beliefOf(turns[seat]) ?? latest.get(agent.id));
      return { agent, turn: turns[seat] };
    });
  }

  async function askInTurn(next: Asker): Promise<Round> {
    const round: Round = [];
    for (let batch = next(latest); batch.length > 0; batch = next(latest)) {
      round.push(
        ...(await ask(
          batch.map(({ id }) => seated[ids.indexOf(id)]),
          1,
        )),
      );
    }
    return round;
  }

  const proposed = question.options.length === 0 ? await gatherProposals() : undefined;
  if (proposed) visible = { ...visible, options: proposed.options };
  // With no proposal to choose from, there is nothing to ask.
  const sealed = visible.options.length < 2 ? [] : await (asker ? askInTurn(asker) : ask(seated, 1));

  const rounds = [sealed];
  const speakers = sealed.filter(({ turn }) => turn.kind !== "absent").map(({ agent }) => agent);
  while (rounds.length < settings.rounds) {
    const contributions = rounds[rounds.length - 1].map(({ agent, turn }) =>
      turn.kind === "report" ? { agent: agent.id, belief: turn.belief, draft: turn.draft } : { agent: agent.id },
    );
    await board.post(rounds.length, contributions);
    if (board.isSettled()) break;
    rounds.push(await ask(speakers, rounds.length + 1));
  }
  const unasked = living - (visible.options.length < 2 ? seated : sealed).length;
  return { question: { ...question, options: visible.options }, position, proposed, rounds, unasked, board, hearing };
}
