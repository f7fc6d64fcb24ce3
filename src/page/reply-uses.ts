// The journal does not say whether a reply was a probe's, or which side of a holdout got it. A turn's digest does: it
// is a hash of its replies. So the ways in which they could have made it are tried, until one gives that hash.

import { receiptOf } from "../agents/elicit.ts";
import type { Receipt } from "../agents/respondent.ts";
import { jointReceipt } from "../agents/tool-steps.ts";
import { entryOf } from "../base/collections.ts";
import { hashOf } from "../base/hash.ts";
import type { ReplyEntry } from "../store/journal.ts";
import type { Use } from "./detail.ts";

type Uses = (readonly [ReplyEntry, Use])[];

/** Some replies, as they could have made up a turn or a part of one. */
interface Guess extends Receipt {
  uses: Uses;
}

const MOST_GUESSES = 5000;

const all = (replies: readonly ReplyEntry[], use: Use): Uses => replies.map((reply) => [reply, use]);

function guessOf(replies: readonly ReplyEntry[]): Guess {
  return { ...receiptOf(replies.map(({ result }) => result)), uses: all(replies, "turn") };
}

function joined(first: Guess, second: Guess): Guess {
  return { ...jointReceipt(first, second), uses: [...first.uses, ...second.uses] };
}

/** The first reply of each sample's number, then the second of each, and so on. */
function sampleSets(samples: readonly ReplyEntry[]): ReplyEntry[][] {
  const byNumber = new Map<number | undefined, ReplyEntry[]>();
  for (const reply of samples.toSorted((a, b) => Number(a.caller.sample) - Number(b.caller.sample))) {
    entryOf(byNumber, reply.caller.sample, () => []).push(reply);
  }
  const lists = [...byNumber.values()];
  return (lists[0] ?? []).map((_, place) => lists.flatMap((list) => list[place] ?? []));
}

/** Each way to have put the question once: a reply, one with its repair, or a set of samples, and perhaps a query. */
function askings(replies: readonly ReplyEntry[]): Guess[] {
  const singles = replies.filter(({ caller }) => caller.sample === undefined);
  const sets = [
    ...singles.filter(({ caller }) => caller.purpose !== "repair").map((reply) => [reply]),
    ...sampleSets(replies.filter((reply) => !singles.includes(reply))),
  ];
  const repairs = singles.filter(({ caller }) => caller.purpose === "repair");
  const repaired = sets.flatMap((set) => [set, ...repairs.map((repair) => [...set, repair])]).map(guessOf);
  const queries = repaired.filter(({ uses }) => uses[0][0].caller.purpose === "query");
  const beliefs = repaired.filter((guess) => !queries.includes(guess));
  // A query that is the only choice takes no call.
  const endings = [...queries, { calls: 0, uses: [] }];
  return [...beliefs, ...beliefs.flatMap((belief) => endings.map((query) => joined(belief, query)))];
}

/** As `withProbes` takes a turn. */
function* probings(parts: readonly Guess[]): Generator<Guess> {
  const usedAs = (guess: Guess | undefined, use: Use): Uses => guess?.uses.map(([reply]) => [reply, use]) ?? [];
  for (const turn of parts) {
    for (const perturbed of parts) {
      for (const reordered of [...parts, undefined]) {
        const uses = [...turn.uses, ...usedAs(perturbed, "perturbed"), ...usedAs(reordered, "reordered")];
        const digest = hashOf([turn.digest, perturbed.digest, reordered?.digest]).slice(0, 16);
        yield { calls: uses.length, digest, uses };
      }
    }
  }
}

/** A turn goes on with tool steps, or with an argument, until it has made its calls. */
function* continuations(start: Guess, parts: readonly Guess[], calls: number): Generator<Guess> {
  if (start.calls >= calls) yield start;
  else for (const part of parts) yield* continuations(joined(start, part), parts, calls);
}

function* guesses(replies: readonly ReplyEntry[], calls: number, isProbed: boolean): Generator<Guess> {
  const parts = askings(replies);
  const isArgument = ({ uses }: Guess): boolean => uses[0][0].caller.purpose === "argument";
  const [asked, argued] = [parts.filter((part) => !isArgument(part)), parts.filter(isArgument)];
  for (const start of isProbed ? probings(asked) : parts) yield* continuations(start, isProbed ? argued : parts, calls);
}

/**
 * What a turn made of the replies that its agent gave in its round. Two calls can have had the same words, so it takes
 * as many as it can that are not `taken`. Where no guess fits, every reply is marked as uncertain.
 */
export function usesIn(
  turn: Receipt,
  replies: readonly ReplyEntry[],
  isProbed: boolean,
  taken: (reply: ReplyEntry) => boolean,
): Uses {
  if (replies.length === 1 || (replies.length === turn.calls && !isProbed)) return all(replies, "turn");
  if (turn.calls === 0) return [];
  let [best, mostFresh, tries] = [all(replies, "uncertain"), -1, 0];
  for (const { digest, uses } of guesses(replies, turn.calls, isProbed)) {
    const fresh = digest === turn.digest ? new Set(uses.flatMap(([reply]) => (taken(reply) ? [] : reply))).size : -1;
    if (fresh > mostFresh) [best, mostFresh] = [uses, fresh];
    if (fresh === turn.calls || ++tries === MOST_GUESSES) break;
  }
  return best;
}
