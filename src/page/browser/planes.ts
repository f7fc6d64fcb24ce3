import * as Plot from "@observablehq/plot";
import { sum } from "../../base/numbers.ts";
import { percent, whole } from "../../report/wording.ts";
import type { LineChart, ReliabilityChart, ScatterChart } from "../chart.ts";
import { allFitted, axis, brief, colour, MARGINS, plot, roomFor, spread, tips, toneOf } from "./canvas.ts";
import { pointLabels } from "./point-labels.ts";

const heightFor = (width: number): number => Math.round(Math.min(340, Math.max(260, 0.64 * width)));

/** Labels are placed in pixels, so the chart is drawn once to learn its scales, and again with them. */
function labelled(options: Plot.PlotOptions, labels: (x: Plot.Scale, y: Plot.Scale) => Plot.Markish): Element {
  const bare = plot(options);
  const [x, y] = [bare.scale("x"), bare.scale("y")];
  if (!x || !y) return bare;
  const marks = options.marks ?? [];
  return plot({ ...options, marks: [...marks.slice(0, -1), labels(x, y), marks.at(-1)] });
}

export function lines(chart: LineChart, width: number): Element {
  const height = heightFor(width);
  const named = chart.lines.filter(({ tone, points }) => tone !== "faint" && points.some(([, y]) => y !== null));
  const names = named.map(({ name }) => name);
  const room = roomFor(names, 0.3 * width);
  const labels = allFitted(names, room);
  const points = chart.lines.flatMap(({ name, points }) =>
    points.flatMap(([x, y]) => (y === null ? [] : { name, x, y })),
  );
  const xs = [...new Set(points.map(({ x }) => x))];
  const isFew = xs.length <= 8;
  const options: Plot.PlotOptions = {
    ...MARGINS,
    width,
    height,
    marginRight: room + 10,
    x: axis("x", chart.x, isFew ? { ticks: xs, tickFormat: "d" } : {}),
    y: axis("y", chart.y, { domain: chart.range, nice: true, zero: true }),
    marks: [
      chart.bands?.map((band) =>
        Plot.areaY(band, { x: "0", y1: "1", y2: "2", fill: colour("blue"), fillOpacity: 0.14 }),
      ),
      Plot.ruleY([0], { stroke: colour("soft"), strokeOpacity: 0.5 }),
      chart.lines.toReversed().map(({ tone, points, dashed }) =>
        Plot.line(points, {
          stroke: colour(tone),
          strokeWidth: tone === "faint" ? 1 : dashed ? 1.5 : 2,
          strokeDasharray: dashed ? "4 4" : undefined,
          marker: isFew && !dashed ? "circle" : undefined,
        }),
      ),
      tips(points, { x: "x", y: "y", title: ({ name, x, y }) => `${name}\n${brief(y)} at ${whole(x)}` }),
    ],
  };
  return labelled(options, (_, y) => {
    const ends = named.map(({ points }) => y.apply(points.findLast(([, value]) => value !== null)?.[1]));
    return spread(ends, height - MARGINS.marginBottom).map((at, place) =>
      Plot.text([labels[place]], {
        frameAnchor: "top-right",
        textAnchor: "start",
        lineAnchor: "middle",
        dx: 8,
        dy: at - MARGINS.marginTop,
        fill: toneOf(named[place]),
        fontWeight: 600,
      }),
    );
  });
}

const FEWEST_IN_BIN = 10;

export function reliability(chart: ReliabilityChart, width: number): Element {
  const curves = chart.curves.toReversed().map(({ name, tone, bins }) => {
    const total = sum(bins.map(({ count }) => count));
    return {
      tone,
      bins: bins.map((bin) => ({ ...bin, name, tone, share: bin.count / total, isThin: bin.count < FEWEST_IN_BIN })),
    };
  });
  const place = { x: "stated", y: "observed" };
  const shares = { domain: [0, 1], ticks: 5, tickFormat: "%", grid: true };
  return plot({
    ...MARGINS,
    width,
    height: Math.min(width, 400),
    x: axis("x", chart.x, shares),
    y: axis("y", chart.y, shares),
    r: { domain: [0, 1], range: [2, 12] },
    marks: [
      Plot.link([0], { x1: 0, y1: 0, x2: 1, y2: 1, stroke: colour("soft"), strokeDasharray: "4 4" }),
      curves.map(({ tone, bins }) => [
        Plot.line(
          bins.filter(({ isThin }) => !isThin),
          { ...place, stroke: colour(tone), strokeWidth: 2 },
        ),
        Plot.dot(bins, {
          ...place,
          r: "share",
          stroke: colour(tone),
          fill: ({ isThin }) => colour(isThin ? "paper" : tone),
          fillOpacity: 0.85,
        }),
      ]),
      tips(
        curves.flatMap(({ bins }) => bins),
        {
          ...place,
          title: ({ name, stated, observed, count }) =>
            `${name}\nsaid ${percent(stated)}, right ${percent(observed)}\nof ${whole(count)}`,
        },
      ),
    ],
  });
}

/** Many labels need more room. */
const CROWD = 8;

export function scatter(chart: ScatterChart, width: number): Element {
  const { points, path = [] } = chart;
  const height = heightFor(width) + (points.filter(({ tone }) => tone !== "faint").length > CROWD ? 110 : 0);
  const scale: Plot.ScaleOptions = chart.isLogarithmic
    ? { type: "log", ticks: 4, tickFormat: "~g", inset: 12 }
    : { nice: true, zero: true, insetRight: 8 };
  const place = { x: "x", y: "y" };
  const options: Plot.PlotOptions = {
    ...MARGINS,
    width,
    height,
    x: axis("x", chart.x, scale),
    y: axis("y", chart.y, { nice: true, inset: 8 }),
    marks: [
      Plot.line(
        path.map((at) => points[at]),
        { ...place, stroke: colour("blue"), strokeOpacity: 0.4 },
      ),
      Plot.dot(points.toReversed(), { ...place, r: 5.5, fill: toneOf, stroke: colour("paper"), strokeWidth: 1 }),
      tips(points, {
        ...place,
        title: ({ name, x, y }) => `${name}\n${chart.x}: ${brief(x)}\n${chart.y}: ${brief(y)}`,
      }),
    ],
  };
  return labelled(options, (x, y) => pointLabels(points, x, y, width, height));
}
