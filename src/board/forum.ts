import { range } from "../base/numbers.ts";
import { randomStream, shuffled } from "../base/random.ts";
import type { Question } from "../tasks/question.ts";
import { type Board, EMPTY_READING, type Gate, type Post } from "./board.ts";
import type { BoardSettings } from "./settings.ts";

/** What lasts from one question's board to the next. */
export interface Forum {
  /** `position` is the question's place in the run. */
  open(question: Question, position: number, agents: readonly string[], gate: Gate): Board;
}

const LONGEST_ARGUMENT = 400;

/** Every share goes to some agent, and every agent gets some share. */
function dealEvidence(question: Question, agents: readonly string[], seed: number): Map<string, string[]> {
  const shares = question.evidence ?? [];
  const hands = new Map<string, string[]>();
  if (shares.length === 0 || agents.length === 0) return hands;
  const seats = shuffled(agents, randomStream(seed, "deal", question.id));
  for (const turn of range(Math.max(shares.length, seats.length))) {
    const agent = seats[turn % seats.length];
    hands.set(agent, [...(hands.get(agent) ?? []), ...shares[turn % shares.length]]);
  }
  return hands;
}

export function createForum(settings: BoardSettings): Forum {
  return {
    open(question, _position, agents, gate) {
      const hands = dealEvidence(question, agents, settings.seed);
      const posts: Post[] = [];
      let latest: Post[] = [];
      return {
        read: (agent) => ({
          ...EMPTY_READING,
          evidence: hands.get(agent) ?? [],
          posts: latest.filter((post) => post.author !== agent),
        }),
        async post(round, contributions) {
          const offered = contributions
            .filter(({ belief }) => belief)
            .map(({ agent, belief, draft }) => ({
              author: agent,
              round,
              belief,
              argument: draft?.argument?.slice(0, LONGEST_ARGUMENT),
            }));
          const admitted = gate(offered);
          latest = offered.filter((_, index) => admitted[index] === true);
          posts.push(...latest);
        },
        isSettled: () => false,
        record: () => (posts.length > 0 ? { posts } : undefined),
        learn: () => [],
      };
    },
  };
}
