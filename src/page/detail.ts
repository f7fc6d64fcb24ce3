import type { Flips } from "../agents/respondent.ts";
import type { Belief } from "../belief/belief.ts";
import type { PostRecord, QueryRecord } from "../board/board.ts";
import type { Reply } from "../models/model.ts";
import type { Outcome } from "../report/section.ts";
import { candidatesOf, openOptionsOf } from "../swarm/events.ts";
import type { TaskRow } from "../tasks/task.ts";
import type { ReliabilityChart } from "./chart.ts";

/** A belief in ten-thousandths, which is as fine as log-loss looks. */
export type Packed = number[];

/** A tuple, as a page may hold hundreds of thousands. */
export type PackedTurn = [agent: string, belief: Packed | null, calibrated?: Packed | null, remark?: string];

/** What one set of agents made of a question. Without question text it holds beliefs alone. */
export interface RoundDetail {
  collective: Packed;
  /** The right option, or an open question's right candidates. */
  right?: readonly number[];
  rounds: PackedTurn[][];
  exact?: Packed;
  isOpen?: true;
  /** No belief reached the pool. */
  unanswered?: true;
  /** The agents that a lever kept out of this question. */
  unseated?: { lever: string; agents: string[] }[];
  options?: readonly string[];
  proposals?: { agent: string; answer?: string; failure?: string }[];
  posts?: PostRecord[];
  queries?: QueryRecord[];
}

/** On a held-out question, the founders are the `control`. */
export type Side = "sitting" | "control";

/** What a turn made of a reply: its own belief, or that of a probe. */
export type Use = "turn" | keyof Flips | "uncertain";

export interface Said extends Pick<Reply, "text" | "stop" | "labelProbabilities"> {
  agent: string;
  round: number;
  purpose: string;
  sample?: number;
  model: string;
  /** Both are absent for a call that was no part of a turn on this question. */
  use?: Use;
  sides?: Side[];
  /** The option that each of the reply's letters stood for. */
  order?: number[];
}

export type QuestionText = Pick<TaskRow, "question" | "images" | "options" | "evidence" | "answer">;

/** All that a page knows of one question. */
export interface Detail {
  text?: QuestionText;
  /** The data URL of each of the text's images that the page had room for. */
  imageUrls?: (string | null)[];
  sitting: RoundDetail;
  /** The founders' look at a held-out question. */
  control?: RoundDetail;
  replies: Said[];
}

/** What the list of questions knows of the agents. */
export interface Cast {
  roles: [agent: string, role: string][];
  /** The children that were tried, and their parents. */
  tried: string[];
}

export type Tag = "wrong" | "not graded" | "failed replies" | "abstentions" | "probed" | "locked in" | "held out";

/** A line of the list of questions. */
export interface QuestionList {
  id: string;
  topic?: string;
  /** The start of the question. */
  text?: string;
  confidence: number;
  logLoss?: number;
  tags: Tag[];
}

/** Whose reliability the reader may choose to see. With no `group`, it is everyone's. */
export interface CurveChoice {
  group?: "model" | "agent";
  name: string;
  role?: string;
  curves: ReliabilityChart["curves"];
}

const packed = (belief: Belief): Packed => belief.map((probability) => Math.round(probability * 1e4));

/** What the levers did to a claim of the last round. */
function rulingOn({ governance }: Outcome, claim: number): string | undefined {
  const acts = governance?.levers?.flatMap(({ lever, refused, weights }) => {
    if (refused?.includes(claim)) return `refused by ${lever}`;
    return weights && weights[claim] < 1 ? `weight ${weights[claim]} by ${lever}` : [];
  });
  return acts?.join(", ") || undefined;
}

function probeRemarks({ reordered, perturbed }: Flips = {}): (string | false | undefined)[] {
  return [reordered && "changed when the options moved", perturbed && "changed with an idle sentence"];
}

export function sittingOf(outcome: Outcome, hasText: boolean): RoundDetail {
  const { collective, answer, right = answer === undefined ? undefined : [answer], rounds, board, proposed } = outcome;
  const exact = board?.exact?.at(-1);
  let claims = 0;
  const turns = rounds.map((round, index) =>
    round.map(({ agent, belief, calibrated, failure, flips }): PackedTurn => {
      if (!belief) return [agent, null, null, failure ? `failed: ${failure}` : "abstained"];
      const turn: PackedTurn = [agent, packed(belief), calibrated ? packed(calibrated) : null];
      const ruling = index === rounds.length - 1 && rulingOn(outcome, claims++);
      const remark = [ruling, ...probeRemarks(flips)].filter(Boolean).join(", ");
      if (remark) turn.push(remark);
      return turn;
    }),
  );
  const unseated = outcome.governance?.levers?.flatMap(({ lever, unseated: agents }) =>
    agents ? { lever, agents } : [],
  );
  const beliefs: RoundDetail = {
    collective: packed(collective),
    right,
    rounds: turns,
    exact: exact && packed(exact),
    isOpen: candidatesOf(outcome) && true,
    unanswered: outcome.unanswered,
    unseated,
  };
  if (!hasText) return beliefs;
  const proposals = proposed?.by.map(({ agent, answer, failure }) => ({ agent, answer, failure }));
  return { options: openOptionsOf(outcome), proposals, posts: board?.posts, queries: board?.queries, ...beliefs };
}
