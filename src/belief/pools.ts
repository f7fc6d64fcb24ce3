import { sum } from "../base/numbers.ts";
import { type Belief, ballot, flooredLog, normalize, softmax } from "./belief.ts";

/** Combines one or more beliefs. A weight of 1 is one whole voice, and is the default. */
export type FixedPool = (beliefs: readonly Belief[], weights?: readonly number[]) => number[];

function weightedSum(rows: readonly Belief[], weights?: readonly number[]): number[] {
  const totals = new Array<number>(rows[0].length).fill(0);
  rows.forEach((row, index) => {
    const weight = weights?.[index] ?? 1;
    for (let option = 0; option < totals.length; option++) totals[option] += weight * row[option];
  });
  return totals;
}

export const meanPool: FixedPool = (beliefs, weights) => normalize(weightedSum(beliefs, weights));

export const votePool: FixedPool = (beliefs, weights) => meanPool(beliefs.map(ballot), weights);

export const productPool: FixedPool = (beliefs, weights) =>
  softmax(
    weightedSum(
      beliefs.map((belief) => belief.map(flooredLog)),
      weights,
    ),
  );

export const geometricPool: FixedPool = (beliefs, weights = beliefs.map(() => 1)) => {
  const total = sum(weights);
  return productPool(
    beliefs,
    weights.map((weight) => weight / total),
  );
};
