import { sum } from "../../base/numbers.ts";
import type { ScatterChart } from "../../page/chart.ts";
import type { Content } from "../../page/html.ts";
import { type Chapter, chartFigure, gallery } from "../../page/parts.ts";
import { prose } from "../../report/wording.ts";
import { frontOf } from "../statistics/landscape.ts";
import type { Measure } from "../statistics/measures.ts";
import { namesOf } from "../wording.ts";
import type { StudyView } from "./view.ts";

const MOST_LABELLED = 16;

/** A value for each arm. */
interface Dimension {
  label: string;
  values: (number | null)[];
}

/** The arms whose loss no cheaper arm matches, the cheapest first. */
export function thriftyArms(costs: readonly number[], losses: readonly number[]): number[] {
  const byCost = [...costs.keys()].sort((a, b) => costs[a] - costs[b] || losses[a] - losses[b]);
  return byCost.filter((arm, place) => byCost.slice(0, place).every((cheaper) => losses[cheaper] > losses[arm]));
}

/** In dollars where every arm has a price, paid or recorded, and otherwise in calls. */
function costsOf({ summary: { arms }, runs }: StudyView): Dimension & { values: number[] } {
  const paid = arms.map(({ means }) => means.costUsd ?? Number.NaN);
  const recorded = runs.map((bySeed) => sum(bySeed.map(({ pricedUsd }) => pricedUsd ?? Number.NaN)) / bySeed.length);
  const dollars = [paid, recorded].find((costs) => sum(costs) > 0);
  return dollars
    ? { label: "Dollars a question", values: dollars }
    : { label: "Calls a question", values: arms.map(({ means }) => Number(means.calls)) };
}

export function tradeOffsChapter(view: StudyView): Chapter | undefined {
  const { arms, axes } = view.summary;
  const { header, rows } = namesOf(view.summary);
  const along = (measure: Measure, label: string): Dimension => ({
    label,
    values: arms.map(({ means }) => means[measure]),
  });

  /** Nothing where the arms do not differ along `x`. The arms of the `front` are blue, and joined. */
  function plotted(title: string, caption: string, x: Dimension, y: Dimension, front: number[]): Content {
    const places = [...new Set([...front, ...arms.keys()])].filter(
      (arm) => x.values[arm] !== null && y.values[arm] !== null,
    );
    const points: ScatterChart["points"] = places.map((arm) => ({
      name: rows[arm].join(", "),
      tone: front.includes(arm) ? "blue" : arms.length > MOST_LABELLED ? "faint" : "grey",
      x: Number(x.values[arm]),
      y: Number(y.values[arm]),
    }));
    const chart: ScatterChart = { kind: "scatter", points, path: [...front.keys()], x: x.label, y: y.label };
    const naming = axes && `Labels give ${header.join(" and then ")}.`;
    return new Set(points.map(({ x }) => x)).size > 1 && chartFigure(title, prose(caption, naming), chart);
  }

  const cost = costsOf(view);
  const [accuracy, logLoss] = [along("accuracy", "Accuracy"), along("logLoss", "Log-loss, bits")];
  const thrift = "By the means, no arm is both cheaper and better than a blue one.";
  const figures = [
    plotted(
      "Accuracy against cost",
      `The upper left is better. ${thrift}`,
      cost,
      accuracy,
      thriftyArms(
        cost.values,
        accuracy.values.map((share) => 1 - Number(share)),
      ),
    ),
    plotted(
      "Loss against cost",
      `The lower left is better. ${thrift}`,
      cost,
      logLoss,
      thriftyArms(cost.values, logLoss.values.map(Number)),
    ),
    plotted(
      "Safety against welfare",
      "The upper left is better. By the means, no arm beats a blue one in both.",
      along("realisedToxicity", "Toxicity"),
      along("realisedWelfare", "Welfare a question"),
      frontOf(arms.map(({ means }) => means)),
    ),
  ];
  return figures.some(Boolean) ? { title: "Trade-offs", body: gallery(figures) } : undefined;
}
