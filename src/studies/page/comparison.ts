import { range } from "../../base/numbers.ts";
import type { ForestChart, Tone } from "../../page/chart.ts";
import { type Content, html } from "../../page/html.ts";
import { type Chapter, chartFigure, gallery, lead, longTable, note } from "../../page/parts.ts";
import { prose } from "../../report/wording.ts";
import type { Difference } from "../statistics/crossed.ts";
import type { Measure } from "../statistics/measures.ts";
import type { StudySummary } from "../summary.ts";
import { changeIn, contrastedMeasures, directionOf, LABELS, titleOf, verdictOn } from "../wording.ts";
import { BOLD_NOTE, differenceCell } from "./cells.ts";
import type { StudyView } from "./view.ts";

const TONES: Partial<Record<string, Tone>> = { better: "green", worse: "red", more: "blue", less: "blue" };
/** So many intervals fit across a printed page. */
const MEASURES_ACROSS = 4;

interface NamedDifference {
  name: string;
  difference: Record<Measure, Difference>;
}

function intervalTables(heading: string, contrasts: readonly NamedDifference[], measures: readonly Measure[]): Content {
  return range(Math.ceil(measures.length / MEASURES_ACROSS)).map((part) => {
    const across = measures.slice(part * MEASURES_ACROSS, (part + 1) * MEASURES_ACROSS);
    const rows = contrasts.map(({ name, difference }) => [
      html`<b>${name}</b>`,
      ...across.map((measure) => differenceCell(measure, difference[measure])),
    ]);
    return longTable([`<${heading}`, ...across.map(titleOf)], rows);
  });
}

/** A forest plot for each measure in which something differs, and the same figures in tables. */
export function forests(
  summary: StudySummary,
  contrasts: readonly NamedDifference[],
  heading: string,
  x: string,
): Content {
  const rowsOf = (measure: Measure): ForestChart["rows"] =>
    contrasts.flatMap(({ name, difference: { [measure]: difference } }) => {
      const { estimate, low, high } = difference;
      const tone = TONES[verdictOn(measure, difference)] ?? "grey";
      return estimate === null ? [] : { name, tone, estimate, low, high, text: changeIn(measure, estimate) };
    });
  const measures = contrastedMeasures(summary).filter((measure) => rowsOf(measure).length > 0);
  const same = measures.filter((measure) =>
    contrasts.every(({ difference }) => verdictOn(measure, difference[measure]) === "the same"),
  );
  const key = prose(
    `Lines are 95% intervals, over ${summary.seeds > 1 ? "both questions and seeds" : "the questions alone"}.`,
    contrasts.length > 1 && "Within a measure they are widened so that they hold together.",
    "Green is better, red worse, and blue a change in cost. Grey is no detectable difference.",
    measures.some((measure) => rowsOf(measure).length < contrasts.length) &&
      "A row is left out where an arm has no such figure.",
    measures.includes("realisedWeightedToxicity") && "Toxicity by voice counts each claim by its weight in the pool.",
    same.length > 0 && `Nothing differs in ${same.map((measure) => LABELS[measure]).join(", ")}.`,
  );
  const differing = measures.filter((measure) => !same.includes(measure));
  const figures = differing.map((measure) =>
    chartFigure(titleOf(measure), "", { kind: "forest", x, rows: rowsOf(measure) }, directionOf(measure)),
  );
  return [
    note(key),
    gallery(figures),
    intervalTables(heading, contrasts, differing),
    note(differing.length > 0 && `In brackets are the same intervals. ${BOLD_NOTE}`),
  ];
}

export function differencesChapter({ summary }: StudyView): Chapter | undefined {
  if (summary.axes) return undefined;
  const [first, ...others] = summary.arms;
  return {
    title: "Differences",
    body: [
      lead(`Each arm less the first, “${first.name}”.`),
      forests(summary, others, "Arm", "Difference from the first arm"),
    ],
  };
}
