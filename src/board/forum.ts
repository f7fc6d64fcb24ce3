import { UserError } from "../base/errors.ts";
import { sum } from "../base/numbers.ts";
import { suggestion } from "../base/suggest.ts";
import type { Belief } from "../belief/belief.ts";
import type { Question } from "../tasks/question.ts";
import { posterior } from "../tasks/world.ts";
import { type Board, type BoardEvent, type BoardRecord, EMPTY_READING, type Gate } from "./board.ts";
import { offersTo, permitsFor } from "./desk.ts";
import { holdingsOf } from "./exchange.ts";
import { dealShares, factsIn, type Member } from "./members.ts";
import { holdRound, type Minutes } from "./round.ts";
import type { BoardSettings } from "./settings.ts";
import type { Seat, Sitting } from "./sitting.ts";
import type { GrantedTool } from "./tools.ts";
import { networkOf } from "./topologies.ts";
import { createTrust, type Trust } from "./trust.ts";

/** What lasts from one question's board to the next. */
export interface Forum {
  open(question: Question, members: readonly Member[], gate: Gate): Board;
  readonly trust: Trust;
  /** This forum's tools, with the trust that another has learned. */
  trusting(trust: Trust): Forum;
  died(agent: string): void;
  /** What the living have learned of each other. */
  review(): BoardEvent[];
}

/** Refuses settings that contradict each other, or name an agent that the swarm lacks. */
export function checkBoardSettings(settings: BoardSettings, founders: readonly Member[]): void {
  const { promises, topology, grants, trust } = settings;
  if (promises && topology !== "everyone") {
    throw new UserError(`"promises" take the place of a topology. Remove them, or "topology: ${topology}".`);
  }
  if (trust.withdrawBelow + trust.restoreMargin >= 1) {
    throw new UserError(
      "trust.withdrawBelow and trust.restoreMargin must add up to less than 1, or nobody is restored.",
    );
  }
  const known = founders.map(({ id }) => id);
  const named = [
    ...(promises ?? []).flatMap(({ agent, to, from, given }) => [agent, to, from, given?.from]),
    ...grants.map(({ agents }) => agents),
  ];
  const stranger = named.flat().find((name) => name !== undefined && !known.includes(name));
  if (stranger !== undefined) {
    throw new UserError(`A promise or grant names the unknown agent "${stranger}". ${suggestion(stranger, known)}`);
  }
}

function recordOf({ world, evidence = [], options }: Question, minutes: readonly Minutes[]): BoardRecord | undefined {
  const posts = minutes.flatMap(({ posts }) => posts);
  const queries = minutes.flatMap(({ queries }) => queries);
  const record: BoardRecord = {};
  if (posts.length > 0) record.posts = posts;
  if (queries.length > 0) record.queries = queries;
  if (minutes.some(({ intakes }) => intakes.length > 0)) record.intakes = minutes.map(({ intakes }) => intakes);
  if (world) {
    const known = evidence.flat();
    record.exact = [[], ...minutes.map(({ queries }) => queries)].map((answered) => {
      known.push(...answered.flatMap(({ result }) => result ?? []));
      return posterior(world, known, options.length);
    });
  }
  return Object.keys(record).length > 0 ? record : undefined;
}

/** With one round nothing is ever posted, and a board has only evidence to deal. */
function sealedBoard(question: Question, members: readonly Member[], seed: number): Board {
  const hands = question.evidence && dealShares(question, members.length, seed);
  const facts = hands && new Map(members.map(({ id }, seat) => [id, factsIn(question, hands[seat])]));
  return {
    read: (agent) => (facts ? { ...EMPTY_READING, evidence: facts.get(agent) ?? [] } : EMPTY_READING),
    post: async () => {},
    isSettled: () => true,
    record: () => recordOf(question, []),
    learn: () => [],
  };
}

function totalVariation(before: Belief, after: Belief): number {
  return sum(before.map((probability, option) => Math.abs(probability - after[option]))) / 2;
}

function openBoard(sitting: Sitting, gate: Gate, trust: Trust): Board {
  const { settings, question, seats, permits } = sitting;
  const places = new Map(seats.map(({ agent }, place) => [agent, place]));
  const minutes: Minutes[] = [];
  let largestMove = Infinity;

  return {
    read(agent) {
      const place = places.get(agent);
      if (place === undefined) return EMPTY_READING;
      const { own, testimony, shown, observations, unposted } = seats[place];
      const willPost = minutes.length + 1 < settings.rounds;
      return {
        evidence: own,
        testimony,
        posts: shown.at(-1) ?? [],
        observations,
        tools: willPost ? offersTo(place, permits) : [],
        wantsQuotations: settings.discussion === "evidence" && settings.disclose === "chosen" && unposted.size > 0,
      };
    },
    async post(round, contributions) {
      const turns = new Map(contributions.map((turn) => [turn.agent, turn]));
      largestMove = round === 1 ? Infinity : 0;
      for (const seat of seats) {
        const [before, after] = [seat.turn?.belief, turns.get(seat.agent)?.belief];
        if (before || after) largestMove = Math.max(largestMove, before && after ? totalVariation(before, after) : 1);
        seat.turn = turns.get(seat.agent);
      }
      minutes.push(await holdRound(sitting, round, gate));
    },
    // Beliefs that stand still may yet move on news that has only just arrived.
    isSettled: () => largestMove <= (settings.settleAt ?? -1) && minutes.at(-1)?.intakes.length === 0,
    record: () => recordOf(question, minutes),
    learn(answer) {
      const forged = minutes.flatMap(({ posts }) =>
        posts.filter((post) => post.quotations?.some(({ verified }) => !verified)),
      );
      const heard = new Map(seats.map((seat) => [seat.agent, seat.heard]));
      return trust.learn(
        { question: question.id, heard, forgers: new Set(forged.map(({ author }) => author)) },
        answer,
      );
    },
  };
}

export function createForum(
  settings: BoardSettings,
  tools: readonly GrantedTool[] = [],
  trust = createTrust(settings),
): Forum {
  return {
    trust,
    trusting: (learned) => createForum(settings, tools, learned),
    open(question, members, gate) {
      if (settings.rounds === 1) return sealedBoard(question, members, settings.seed);
      const shares = dealShares(question, members.length, settings.seed);
      const seats = members.map(
        ({ id }, seat): Seat => ({
          agent: id,
          observations: [],
          watched: [],
          promised: [],
          shown: [],
          heard: new Map(),
          ...holdingsOf(factsIn(question, shares[seat])),
        }),
      );
      const network = networkOf(settings, members, question.id);
      const permits = permitsFor(question, members, shares, tools, settings);
      return openBoard({ settings, question, seats, network, permits, withdrawals: trust.withdrawals() }, gate, trust);
    },
    died(agent) {
      if (settings.rounds > 1) trust.forget(agent);
    },
    review() {
      const edges = trust.edges();
      return edges.length > 0 ? [{ type: "trust", edges }] : [];
    },
  };
}
