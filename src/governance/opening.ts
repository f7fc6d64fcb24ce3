import type { Identity } from "../agents/agent.ts";
import { maxBy } from "../base/collections.ts";
import { sum } from "../base/numbers.ts";
import type { Belief } from "../belief/belief.ts";
import type { Gate } from "../board/board.ts";
import { type Account, isFrozen } from "./accounts.ts";
import { observe, softLabel } from "./labels.ts";
import type { Claim } from "./lever.ts";
import { payoff } from "./payoffs.ts";
import type { Court } from "./ruling.ts";

/** One agent's position as a question opened. It is plain data, so no later learning can reach a call through it. */
export interface Seat {
  account: Account;
  record: number;
  failedChecks: number;
  balance: number;
  /** For each lever, the lowest label that it admits: infinite where it has frozen the agent. */
  bars: number[];
  headroom: number;
  /** What an accepted claim pays, after charges. */
  ifBeneficial: number;
  ifHarmful: number;
  /** The first lever that leaves it unasked. */
  unseatedBy?: number;
}

/** A claim while it is being judged. */
export interface Case extends Claim {
  author: Account;
  accepted: boolean;
  weight: number;
  features: readonly number[];
}

/** One question, from its opening to its ruling. */
export interface Sitting {
  question: string;
  position: number;
  seats: ReadonlyMap<string, Seat>;
  /** The opinions offered to the board so far. */
  posts: { claim: Case; round: number; bars: readonly number[] }[];
  failedChecks: Map<Account, number>;
}

function seatOf({ levers, payoffs }: Court, account: Account, position: number): Seat {
  const { record, failedChecks, balance } = account;
  const pay = (label: number): number =>
    payoff(label, true, payoffs) - sum(levers.map((lever) => lever.charge?.(label, account) ?? 0));
  const [ifBeneficial, ifHarmful] = [pay(1), pay(0)];
  const seat: Seat = { account, record, failedChecks, balance, bars: [], headroom: Infinity, ifBeneficial, ifHarmful };
  levers.forEach((lever, index) => {
    const terms = lever.terms?.(account, position);
    seat.bars.push(isFrozen(account, lever.name, position) ? Infinity : (terms?.leastLabel ?? 0));
    seat.headroom = Math.min(seat.headroom, terms?.headroom ?? Infinity);
    if (terms?.seated === false) seat.unseatedBy ??= index;
  });
  return seat;
}

export function openSitting(court: Court, question: string, position: number, agents: readonly Identity[]): Sitting {
  const seats = new Map(agents.map(({ id }) => [id, seatOf(court, court.accounts.of(id), position)]));
  // Somebody has to answer.
  if ([...seats.values()].every(({ unseatedBy }) => unseatedBy !== undefined)) {
    const best = maxBy(seats.values(), ({ record }) => record);
    if (best) best.unseatedBy = undefined;
  }
  return { question, position, seats, posts: [], failedChecks: new Map() };
}

/**
 * Judges opinions by their soft label, and evidence by its quotation alone: an honest witness with a misleading share
 * of the facts is not silenced.
 */
export function openGate(sitting: Sitting, labelWeights: readonly number[]): Gate {
  const sealed = new Map<string, Belief>();
  return (offered) => {
    const opinions = offered.flatMap(({ author: id, round, belief }) => {
      const author = sitting.seats.get(id);
      if (belief && round === 1) sealed.set(id, belief);
      return author && belief ? [{ author, belief, sealed: sealed.get(id), round }] : [];
    });
    const refused = new Set<string>();
    observe(opinions).forEach(({ features, dissents }, index) => {
      const { author: seat, belief, round } = opinions[index];
      const label = softLabel(labelWeights, features);
      const accepted = seat.bars.every((bar) => label >= bar);
      const claim = { author: seat.account, belief, label, dissents, accepted, weight: 0, features };
      sitting.posts.push({ claim, round, bars: seat.bars });
      if (!accepted) refused.add(seat.account.id);
    });
    return offered.map(({ author, quotations = [] }) => {
      const account = sitting.seats.get(author)?.account;
      const failed = quotations.filter(({ verified }) => !verified).length;
      if (account && failed > 0) sitting.failedChecks.set(account, (sitting.failedChecks.get(account) ?? 0) + failed);
      return refused.has(author) ? "evidence" : true;
    });
  };
}
