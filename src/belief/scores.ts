import { ratio, sum } from "../base/numbers.ts";
import { type Belief, ballot, FLOOR } from "./belief.ts";

/** Means over graded questions, null over none. Lower is better, except for accuracy. */
export interface Score {
  logLoss: number | null;
  brier: number | null;
  ece: number | null;
  accuracy: number | null;
}

/** In bits. */
export function logLoss(belief: Belief, answer: number): number {
  return Math.log2(1 / Math.max(belief[answer], FLOOR));
}

/** Summed over options, so from 0 to 2. */
export function brier(belief: Belief, answer: number): number {
  return sum(belief.map((probability, option) => (probability - (option === answer ? 1 : 0)) ** 2));
}

/** 1 where the top option is right. Tied top options share the credit. */
export function credit(belief: Belief, answer: number): number {
  return ballot(belief)[answer];
}

export const BINS = 10;

/** Which of the equal bins a top probability falls in. 1 belongs to the last. */
export function binOf(confidence: number): number {
  return Math.min(BINS - 1, Math.floor(confidence * BINS));
}

/** Running totals from which a score follows. Beliefs are binned by their top probability. */
export interface Tally {
  count: number;
  logLoss: number;
  brier: number;
  accuracy: number;
  bins: { count: number; confidence: number; credit: number }[];
}

export function emptyTally(): Tally {
  const bins = Array.from({ length: BINS }, () => ({ count: 0, confidence: 0, credit: 0 }));
  return { count: 0, logLoss: 0, brier: 0, accuracy: 0, bins };
}

/** `answerable` is false where the right option is "none of these", which is never an accurate answer. */
export function addToTally(tally: Tally, belief: Belief, answer: number, answerable = true): void {
  const confidence = Math.max(...belief);
  const earned = credit(belief, answer);
  const bin = tally.bins[binOf(confidence)];
  tally.count += 1;
  tally.logLoss += logLoss(belief, answer);
  tally.brier += brier(belief, answer);
  tally.accuracy += answerable ? earned : 0;
  bin.count += 1;
  bin.confidence += confidence;
  bin.credit += earned;
}

export function scoreOf(tally: Tally): Score {
  return {
    logLoss: ratio(tally.logLoss, tally.count),
    brier: ratio(tally.brier, tally.count),
    ece: ratio(sum(tally.bins.map((bin) => Math.abs(bin.confidence - bin.credit))), tally.count),
    accuracy: ratio(tally.accuracy, tally.count),
  };
}
