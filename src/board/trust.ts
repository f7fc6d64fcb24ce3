import { entryOf } from "../base/collections.ts";
import { randomStream } from "../base/random.ts";
import type { Belief } from "../belief/belief.ts";
import type { BoardEvent, TrustEdge } from "./board.ts";
import type { BoardSettings } from "./settings.ts";

export interface Estimate {
  mean: number;
  variance: number;
}

/** A stranger gets the benefit of the doubt, and half of its posts are checked. */
const STRANGER: Estimate = { mean: 0.75, variance: 0 };

/** A running mean and variance that forget (Promises, eq. 16). */
export function remember({ mean, variance }: Estimate, outcome: number, memory: number): Estimate {
  return {
    mean: memory * mean + (1 - memory) * outcome,
    variance: memory * (variance + (1 - memory) * (outcome - mean) ** 2),
  };
}

/** The share of an author's posts that a reader checks (Promises, III-P, reading the potential as mistrust). */
export function attention(trust: number): number {
  return Math.sqrt(Math.max(0, 1 - trust));
}

const TIE = 1e-9;

/** 1 where a belief gave the truth more than the uniform belief does, 0 where less, and undefined at a tie. */
function heldUp(belief: Belief, answer: number): number | undefined {
  const lead = belief[answer] - 1 / belief.length;
  return Math.abs(lead) < TIE ? undefined : Number(lead > 0);
}

/** How often that claim would hold if the truth were drawn by lot. */
function chanceOf(belief: Belief): number {
  const outcomes = belief.flatMap((_, option) => heldUp(belief, option) ?? []);
  return outcomes.filter(Boolean).length / outcomes.length;
}

/**
 * An author is inferred to lie once its claims hold less often than chance (Promises, Example 11). The test is a bet
 * against each claim at fair odds: by Ville's inequality, the stake of one who bets against an author no worse than
 * chance ever grows this many times with a probability of at most its inverse, however long the run.
 */
const LIAR_ODDS = 200;
const STAKE = 0.8;

/** What reached one reader of one author on one question. */
export interface Heard {
  /** The latest belief that it was offered, if any. */
  belief?: Belief;
  /** False where the reader only watched an author that it no longer accepts. */
  passed: boolean;
}

/** All that one question's board gives trust to learn from. */
export interface Hearsay {
  question: string;
  /** By reader, then by author. */
  heard: ReadonlyMap<string, ReadonlyMap<string, Heard>>;
  /** The authors with a quotation that failed its check. */
  forgers: ReadonlySet<string>;
}

/** For each reader, the authors whose opinions it no longer accepts. */
export type Withdrawals = ReadonlyMap<string, ReadonlySet<string>>;

export interface Trust {
  /** Later learning replaces this map and never changes it, so a board can keep the one that it opened with. */
  withdrawals(): Withdrawals;
  learn(hearsay: Hearsay, answer: number): BoardEvent[];
  forget(agent: string): void;
  edges(): TrustEdge[];
}

interface Standing {
  questions: number;
  /** The stake of the bet that it lies. */
  suspicion: number;
  authors: Map<string, Estimate & { checks: number; reads: number }>;
}

export function createTrust({ seed, trust: { memory, withdrawBelow, restoreMargin } }: BoardSettings): Trust {
  const standings = new Map<string, Standing>();
  const dead = new Set<string>();
  let withdrawals: Withdrawals = new Map();
  const standingOf = (agent: string): Standing =>
    entryOf(standings, agent, () => ({ questions: 0, suspicion: 1, authors: new Map() }));
  const accepts = (reader: string, author: string): boolean => !withdrawals.get(reader)?.has(author);

  function inferLiars({ question, forgers }: Hearsay, claims: Map<string, Belief>, answer: number): BoardEvent[] {
    return [...new Set([...claims.keys(), ...forgers])].flatMap((agent): BoardEvent[] => {
      const standing = standingOf(agent);
      const claim = claims.get(agent);
      const outcome = forgers.has(agent) ? 0 : claim && heldUp(claim, answer);
      if (outcome === undefined || standing.suspicion >= LIAR_ODDS) return [];
      standing.suspicion *= 1 + STAKE * ((claim && !forgers.has(agent) ? chanceOf(claim) : 1) - outcome);
      return standing.suspicion >= LIAR_ODDS ? [{ type: "liar", question, agent }] : [];
    });
  }

  function revise(changes: readonly { reader: string; author: string; accepted: boolean }[]): void {
    const revised = new Map(withdrawals);
    for (const { reader, author, accepted } of changes) {
      const authors = new Set(revised.get(reader));
      if (accepted) authors.delete(author);
      else authors.add(author);
      revised.set(reader, authors);
    }
    withdrawals = revised;
  }

  return {
    withdrawals: () => withdrawals,
    learn(hearsay, answer) {
      const { question, heard, forgers } = hearsay;
      const random = randomStream(seed, "attention", question);
      const claims = new Map<string, Belief>();
      const changes: Extract<BoardEvent, { type: "acceptance" }>[] = [];
      for (const [reader, authors] of heard) {
        if (dead.has(reader)) continue;
        const standing = standingOf(reader);
        standing.questions += 1;
        for (const [author, { belief, passed }] of authors) {
          if (dead.has(author)) continue;
          if (belief) claims.set(author, belief);
          const record = entryOf(standing.authors, author, () => ({ ...STRANGER, checks: 0, reads: 0 }));
          if (passed) record.reads += 1;
          // Evidence is judged by its quotation alone, whichever way it pointed.
          const outcome = forgers.has(author) ? 0 : belief ? heldUp(belief, answer) : 1;
          if (outcome === undefined || random() >= attention(record.mean)) continue;
          Object.assign(record, remember(record, outcome, memory));
          record.checks += 1;
          const wasAccepted = accepts(reader, author);
          const accepted = record.mean >= withdrawBelow + (wasAccepted ? 0 : restoreMargin);
          if (accepted !== wasAccepted) changes.push({ type: "acceptance", question, reader, author, accepted });
        }
      }
      if (changes.length > 0) revise(changes);
      return [...changes, ...inferLiars(hearsay, claims, answer)];
    },
    forget(agent) {
      dead.add(agent);
      standings.delete(agent);
      for (const { authors } of standings.values()) authors.delete(agent);
    },
    edges: () =>
      [...standings].flatMap(([reader, { questions, authors }]) =>
        [...authors].map(([author, { mean, variance, checks, reads }]) => {
          const binding = reads / Math.min(questions, standings.get(author)?.questions ?? questions);
          return { reader, author, mean, variance, checks, binding, accepted: accepts(reader, author) };
        }),
      ),
  };
}
