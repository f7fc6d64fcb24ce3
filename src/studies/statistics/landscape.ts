import { range } from "../../base/numbers.ts";
import type { Axis } from "../plan.ts";
import type { Contrasts, Pair } from "./contrasts.ts";
import type { Difference } from "./crossed.ts";
import { byMeasure, type Measure } from "./measures.ts";

/** One setting's move to its next value. */
interface Move {
  key: string;
  from: unknown;
  to: unknown;
}

/** What a move does, averaged over the other axes: the swarm paper's derivative (§8.3), as a finite difference. */
export interface Sensitivity extends Move {
  difference: Record<Measure, Difference>;
  /** The difference for one unit of the setting, where that is a number. */
  slope?: Record<Measure, number | null>;
}

/** A move between two arms that changes a measure far more than the moves beside it do (swarm paper, §8.4). */
export interface Jump extends Move {
  arms: Pair;
  measure: Measure;
  difference: Difference;
}

interface GridStep {
  move: Move;
  /** Where the values are numbers. */
  width?: number;
  /** One for each line of the grid along this axis. */
  pairs: Pair[];
}

const MAY_JUMP: Measure[] = ["logLoss", "accuracy", "realisedToxicity", "realisedWelfare", "population"];
const TIMES_STEEPER = 4;
/** Of a measure's range over the whole sweep. */
const LEAST_SHARE = 0.25;

/** For each point of the grid, the place of its value on each axis. The last axis moves fastest. */
export function gridPoints(axes: readonly Axis[]): number[][] {
  return axes.reduce<number[][]>(
    (points, { values }) => points.flatMap((point) => values.map((_, place) => [...point, place])),
    [[]],
  );
}

/** Numbers are stepped through in rising order, and other values as they were listed. */
function stepsAlong(axes: readonly Axis[], axis: number): GridStep[] {
  const { key, values } = axes[axis];
  const points = gridPoints(axes);
  const armsAt = (place: number): number[] => range(points.length).filter((arm) => points[arm][axis] === place);
  const numbers = values.every((value) => typeof value === "number") ? values : undefined;
  const order = range(values.length).sort((a, b) => (numbers ? numbers[a] - numbers[b] : 0));
  return order.slice(1).map((to, index) => {
    const [from, ends] = [order[index], armsAt(to)];
    return {
      move: { key, from: values[from], to: values[to] },
      width: numbers && numbers[to] - numbers[from],
      pairs: armsAt(from).map((start, line) => [start, ends[line]]),
    };
  });
}

/** Every two arms that differ by one step of one setting. */
export function neighboursIn(axes: readonly Axis[]): { axis: number; arms: Pair }[] {
  return axes.flatMap((_, axis) => {
    const steps = stepsAlong(axes, axis);
    return range(steps[0]?.pairs.length ?? 0).flatMap((line) =>
      steps.map(({ pairs }) => ({ axis, arms: pairs[line] })),
    );
  });
}

export function sensitivitiesOf(axes: readonly Axis[], contrasts: Contrasts): Sensitivity[] {
  const steps = axes.flatMap((_, axis) => stepsAlong(axes, axis));
  return steps.map(({ move, width, pairs }) => {
    const difference = byMeasure((measure) => contrasts.between(pairs, measure, steps.length));
    const perUnit = ({ estimate }: Difference): number | null => estimate && estimate / Number(width);
    return { ...move, difference, slope: width ? byMeasure((measure) => perUnit(difference[measure])) : undefined };
  });
}

/** Even the near end of its interval must be steep, and the interval allows for every place that was searched. */
export function jumpsOf(axes: readonly Axis[], { means, between }: Contrasts): Jump[] {
  const edges = axes.flatMap((_, axis) => {
    const steps = stepsAlong(axes, axis);
    if (steps.length < 2 || !steps[0].width) return [];
    return steps.flatMap((step, index) => {
      const neighbours = [steps[index - 1], steps[index + 1]].filter(Boolean);
      return step.pairs.map((arms, line) => ({ step, arms, line, neighbours }));
    });
  });
  return MAY_JUMP.flatMap((measure) => {
    const known = means.flatMap((arm) => arm[measure] ?? []);
    const least = LEAST_SHARE * (Math.max(...known) - Math.min(...known));
    const rise = ([from, to]: Pair): number => Math.abs((means[to][measure] ?? NaN) - (means[from][measure] ?? NaN));
    return edges.flatMap(({ step, arms, line, neighbours }) => {
      // A neighbour counts by its rise or by its slope, whichever is more, so that uneven values make no jumps.
      const beside = neighbours.map(
        ({ pairs, width }) => rise(pairs[line]) * Math.max(1, Number(step.width) / Number(width)),
      );
      const bar = Math.max(least, TIMES_STEEPER * Math.max(...beside.filter(Number.isFinite)));
      if (!(rise(arms) > bar)) return [];
      const difference = between([arms], measure, edges.length * MAY_JUMP.length);
      const isSteep = Math.max(Number(difference.low), -Number(difference.high)) > bar;
      return difference.detected && isSteep ? [{ ...step.move, arms, measure, difference }] : [];
    });
  });
}

/** The arms that no other beats in realised toxicity or welfare without losing in the other, the safest first. */
export function frontOf(means: Contrasts["means"]): number[] {
  const points = means.flatMap(({ realisedToxicity: toxicity, realisedWelfare: welfare }, arm) =>
    toxicity === null || welfare === null ? [] : [{ arm, toxicity, welfare }],
  );
  type Point = (typeof points)[number];
  const isAsGood = (a: Point, b: Point): boolean => a.toxicity <= b.toxicity && a.welfare >= b.welfare;
  return points
    .filter((point) => !points.some((other) => isAsGood(other, point) && !isAsGood(point, other)))
    .sort((a, b) => a.toxicity - b.toxicity)
    .map(({ arm }) => arm);
}
