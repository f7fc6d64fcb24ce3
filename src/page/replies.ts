import { lineupFor } from "../agents/lineup.ts";
import { isProbed, rotated } from "../agents/probes.ts";
import type { Receipt } from "../agents/respondent.ts";
import { entryOf } from "../base/collections.ts";
import { filesOf, type Manifest, METHOD_VERSION } from "../store/folder.ts";
import type { JournalEntry, ReplyEntry } from "../store/journal.ts";
import { entryIn, logLines } from "../store/log-file.ts";
import type { BeliefEvent } from "../swarm/events.ts";
import type { Said, Side, Use } from "./detail.ts";
import { usesIn } from "./reply-uses.ts";

/** A turn that made calls. Method 1's proposals are round 0. */
export interface TurnReceipt extends Receipt {
  side: Side;
  agent: string;
  round: number;
}

/** What is needed to place one question's replies. */
export interface Answered {
  id: string;
  options?: readonly string[];
  /** The founders' come first, as they were asked. */
  receipts: TurnReceipt[];
  replies: ReplyEntry[];
}

/** The calls that a turn's digest covers. */
const OF_A_TURN = ["belief", "repair", "proposal", "query", "argument"];

export function* repliesIn(dir: string): Generator<ReplyEntry> {
  const path = filesOf(dir).journal;
  for (const line of logLines(path)) {
    const entry = entryIn<JournalEntry>(line, path);
    if (entry.type === "reply") yield entry;
  }
}

export function receiptsOf({ rounds, proposed }: BeliefEvent, side: Side): TurnReceipt[] {
  return [proposed?.by ?? [], ...rounds].flatMap((turns, round) =>
    turns.map(({ agent, calls = 1, digest }) => ({ side, agent, round, calls, digest })),
  );
}

/** The option that each of a reply's letters stood for, where that is known. */
function orderOf({ caller }: ReplyEntry, use: Use, { id, options }: Answered, manifest: Manifest): Said["order"] {
  const isLettered = ["belief", "repair"].includes(caller.purpose) && manifest.methodVersion === METHOD_VERSION;
  if (!options?.length || !isLettered || use === "uncertain") return undefined;
  const arranged = <Item>(items: readonly Item[]): readonly Item[] => (use === "reordered" ? rotated(items) : items);
  const places = arranged([...options.keys()]);
  const lineup = lineupFor(manifest.settings.seed, { id, options: arranged(options) }, caller.agent);
  return lineup.map(({ option }) => places[option]);
}

/** Each of a question's replies, with the turns that it belongs to. */
export function placedReplies(question: Answered, manifest: Manifest): Said[] {
  const { id, options, receipts, replies } = question;
  const hasProposals = receipts.some(({ round }) => round === 0);
  // The journal has a sealed open answer under round 0.
  const roundOf = ({ caller }: ReplyEntry): number => caller.round || (hasProposals ? 0 : 1);
  const isProbedIn = (round: number): boolean =>
    round === 1 && (hasProposals || !!options?.length) && isProbed(manifest.settings, id);
  const byTurn = new Map<string, ReplyEntry[]>();
  for (const reply of replies.filter(({ caller }) => OF_A_TURN.includes(caller.purpose))) {
    entryOf(byTurn, `${roundOf(reply)} ${reply.caller.agent}`, () => []).push(reply);
  }
  const places = new Map<ReplyEntry, { use: Use; sides: Side[] }>();
  for (const turn of receipts) {
    const given = byTurn.get(`${turn.round} ${turn.agent}`) ?? [];
    // A program's own respondent has no digest, and one reply on each side.
    const isPair = !turn.digest && receipts[0].side === "control" && given.length === 2;
    const candidates = isPair ? [given[turn.side === "control" ? 0 : 1]] : given;
    for (const [reply, use] of usesIn(turn, candidates, !!turn.digest && isProbedIn(turn.round), (reply) =>
      places.has(reply),
    )) {
      entryOf(places, reply, () => ({ use, sides: [] })).sides.push(turn.side);
    }
  }
  // The journal is in the order of arrival, and a page should not depend on timing.
  const sorted = replies.toSorted(
    ({ caller: a }, { caller: b }) =>
      Number(a.agent > b.agent) - Number(a.agent < b.agent) || a.round - b.round || (a.sample ?? 0) - (b.sample ?? 0),
  );
  return sorted.map((reply) => {
    const { agent, purpose, sample } = reply.caller;
    const { text, stop, labelProbabilities } = reply.result;
    const [round, place] = [roundOf(reply), places.get(reply)];
    const order = orderOf(reply, place?.use ?? (isProbedIn(round) ? "uncertain" : "turn"), question, manifest);
    return { agent, round, purpose, sample, model: reply.model, text, stop, labelProbabilities, order, ...place };
  });
}
