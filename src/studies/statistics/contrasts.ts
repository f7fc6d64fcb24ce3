import { sum } from "../../base/numbers.ts";
import { type Interval, shareInterval } from "../../report/intervals.ts";
import { crossedDifference, type Difference, type Grid } from "./crossed.ts";
import { byMeasure, type Measure, measures } from "./measures.ts";
import { type Column, type Columns, type Observations, restricted } from "./observations.ts";

/** Two arms, by their places in the plan. */
export type Pair = readonly [from: number, to: number];

export interface Contrasts {
  /** How many questions every cell had graded. All the figures are over these. */
  questions: number;
  /** Their ids, in the order of a grid's columns. */
  ids: readonly string[];
  /** For each arm, the mean over its seeds. */
  means: Record<Measure, number | null>[];
  /** An arm's terms in a measure, if it has that figure. */
  gridOf(arm: number, measure: Measure): Grid | undefined;
  columnOf(arm: number, column: Column): Grid;
  /** The mean change over some pairs, as one of `tests` intervals that hold together. */
  between(pairs: readonly Pair[], measure: Measure, tests: number): Difference;
}

const UNDEFINED: Difference = { estimate: null, low: null, high: null, detected: false };

/** `cells` holds a row for each arm, and in it the same seeds. */
export function contrastsOf(cells: readonly (readonly Observations[])[]): Contrasts {
  let common = cells[0][0]?.questions ?? [];
  for (const { questions } of cells.flat()) {
    const graded = new Set(questions);
    common = common.filter((id) => graded.has(id));
  }
  const arms: Columns[][] = cells.map((runs) => runs.map((run) => restricted(run, common)));

  function gridOf(arm: number, measure: Measure): number[][] | undefined {
    if (common.length === 0) return undefined;
    const grid = arms[arm].map(measures[measure]);
    return grid.every((terms) => terms !== null) ? grid : undefined;
  }

  function meanOf(arm: number, measure: Measure): number | null {
    const grid = gridOf(arm, measure);
    return grid ? sum(grid.map(sum)) / (grid.length * common.length) : null;
  }

  return {
    questions: common.length,
    ids: common,
    gridOf,
    columnOf: (arm, column) => arms[arm].map((run) => run[column]),
    means: arms.map((_, arm) => byMeasure((measure) => meanOf(arm, measure))),
    between(pairs, measure, tests) {
      let changes = arms[0].map(() => common.map(() => 0));
      for (const pair of pairs) {
        const [from, to] = pair.map((arm) => gridOf(arm, measure));
        if (!from || !to) return UNDEFINED;
        changes = changes.map((row, seed) =>
          row.map((change, column) => change + (to[seed][column] - from[seed][column]) / pairs.length),
        );
      }
      return crossedDifference(changes, tests);
    },
  };
}

/** One arm's own mean, with a 95% interval that keeps to the values that the measure can take. */
export function meanWithInterval(grid: Grid, measure: Measure): Interval {
  const { estimate, low, high } = crossedDifference(grid);
  if (low === null || high === null || measure === "realisedWelfare") return { estimate, low, high };
  // An arm that was right every time has no spread, and is still not sure to be right the next.
  const byQuestion = grid[0].map((_, column) => sum(grid.map((row) => row[column])) / grid.length);
  const share = measure === "accuracy" ? shareInterval(byQuestion) : { low, high };
  return {
    estimate,
    low: Math.max(0, Math.min(low, Number(share.low))),
    high: Math.min(measure === "logLoss" ? Infinity : 1, Math.max(high, Number(share.high))),
  };
}
