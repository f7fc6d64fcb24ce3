import { ratio, sum } from "../../base/numbers.ts";
import type { HeatChart } from "../../page/chart.ts";
import { type Chapter, chartFigure, gallery, lead, longTable, note } from "../../page/parts.ts";
import { prose } from "../../report/wording.ts";
import type { Axis } from "../plan.ts";
import { gridPoints, neighboursIn } from "../statistics/landscape.ts";
import type { Measure } from "../statistics/measures.ts";
import type { StudySummary } from "../summary.ts";
import { dependenceOf } from "../verdict.ts";
import {
  changeIn,
  directionOf,
  HIGHER_IS_BETTER,
  intervalIn,
  LABELS,
  MAIN_MEASURES,
  namesOf,
  shown,
  titleOf,
  valueIn,
} from "../wording.ts";
import { BOLD_NOTE, differenceCell } from "./cells.ts";
import { forests } from "./comparison.ts";
import type { StudyView } from "./view.ts";

/** The first axis runs down and the second across. A cell is the mean over any others, if all of them have a value. */
export function heatMap({ arms }: Pick<StudySummary, "arms">, axes: readonly Axis[], measure: Measure): HeatChart {
  const [down, across] = axes;
  const points = gridPoints(axes);
  const columns = across?.values.map(shown) ?? [""];
  const means = down.values.flatMap((_, row) =>
    columns.map((_, column) => {
      const here = arms.filter((_, arm) => points[arm][0] === row && (points[arm][1] ?? 0) === column);
      const known = here.flatMap(({ means }) => means[measure] ?? []);
      return { row, column, mean: known.length < here.length ? null : ratio(sum(known), known.length) };
    }),
  );
  const known = means.flatMap(({ mean }) => mean ?? []);
  const [worst, best] = HIGHER_IS_BETTER.includes(measure)
    ? [Math.min(...known), Math.max(...known)]
    : [Math.max(...known), Math.min(...known)];
  const cells = means.map(({ row, column, mean }) => ({
    row,
    column,
    shade: mean === null || best === worst ? 0 : (mean - worst) / (best - worst),
    text: valueIn(measure, mean),
  }));
  return { kind: "heat", rows: down.values.map(shown), columns, cells, y: down.key, x: across?.key };
}

/** With one axis, each measure's map is one column, so they stand side by side. */
function stripMap(summary: StudySummary, axes: readonly Axis[]): HeatChart {
  const maps = MAIN_MEASURES.map((measure) => heatMap(summary, axes, measure));
  const cells = maps.flatMap(({ cells }, column) => cells.map((cell) => ({ ...cell, column })));
  return { ...maps[0], columns: MAIN_MEASURES.map(titleOf), cells };
}

export function gridChapter({ summary }: StudyView): Chapter | undefined {
  const { axes } = summary;
  if (!axes) return undefined;
  const averaged =
    axes.length > 2 &&
    `Averaged over ${axes
      .slice(2)
      .map(({ key }) => key)
      .join(", ")}.`;
  const maps = MAIN_MEASURES.map((measure) =>
    chartFigure(titleOf(measure), "", heatMap(summary, axes, measure), directionOf(measure)),
  );
  return {
    title: "The grid",
    body: [
      note(
        prose(
          "In each measure the best mean is the strongest blue, however small the range. The table of arms has the intervals.",
          averaged,
        ),
      ),
      gallery(axes.length > 1 ? maps : chartFigure("Means", "", stripMap(summary, axes))),
    ],
  };
}

export function stepsChapter({ summary, labels }: StudyView): Chapter | undefined {
  const { axes, sensitivities = [], jumps = [] } = summary;
  if (!axes) return undefined;
  const { header } = namesOf(summary);
  const steps = sensitivities.map(({ key, from, to, difference }) => ({
    name: `${header[axes.findIndex((axis) => axis.key === key)]} ${shown(from)} → ${shown(to)}`,
    difference,
  }));
  const rows = jumps.map(({ arms: [from, to], measure, difference }) => [
    labels[from],
    labels[to],
    LABELS[measure],
    changeIn(measure, difference.estimate),
    intervalIn(measure, difference),
  ]);
  return {
    title: "Each step",
    body: [
      lead(dependenceOf(summary)),
      forests(summary, steps, "Step", axes.length > 1 ? "Change, averaged over the other settings" : "Change"),
      rows.length > 0 && [
        longTable(["<Jump from", "<To", "<In", "Change", "95% interval"], rows),
        note("A jump is a step far steeper than those beside it."),
      ],
    ],
  };
}

/** An average over the other settings hides a step that helps in one row and harms in the next. */
export function rowsChapter({ summary, contrasts }: StudyView): Chapter | undefined {
  const { axes = [] } = summary;
  if (axes.filter(({ values }) => values.length > 1).length < 2) return undefined;
  const { header, rows: values } = namesOf(summary);
  const neighbours = neighboursIn(axes);
  const rows = neighbours.map(({ axis, arms }) => {
    const [from, to] = arms.map((arm) => values[arm]);
    return [
      from.flatMap((value, other) => (other === axis ? [] : `${header[other]}=${value}`)).join(", "),
      `${header[axis]} ${from[axis]} → ${to[axis]}`,
      ...MAIN_MEASURES.map((measure) => differenceCell(measure, contrasts.between([arms], measure, neighbours.length))),
    ];
  });
  return {
    title: "Within a row",
    body: [
      longTable(["<With", "<Step", ...MAIN_MEASURES.map(titleOf)], rows),
      note(
        prose(
          "What each step changes while the other settings stay as they are.",
          `In brackets are 95% intervals, widened so that a measure's ${neighbours.length} hold together.`,
          BOLD_NOTE,
        ),
      ),
    ],
  };
}
