import * as Plot from "@observablehq/plot";
import { percent } from "../../report/wording.ts";
import type { GraphChart, LineageChart } from "../chart.ts";
import { allFitted, axis, colour, plot, roomFor, tips, toneOf } from "./canvas.ts";
import { placeOf, rowsFrame } from "./rows.ts";

export function lineage({ lives }: LineageChart, width: number): Element {
  const stroke = ({ alive }: { alive: boolean }): string => colour(alive ? "blue" : "grey");
  return plot({
    ...rowsFrame(
      lives.map(({ name }) => name),
      width,
      15,
    ),
    x: axis("x", "Questions", { grid: true }),
    marks: [
      Plot.ruleX(lives, { x: "from", y1: "parent", y2: placeOf, stroke: colour("faint"), insetTop: 7, insetBottom: 7 }),
      Plot.ruleY(lives, { y: placeOf, x1: "from", x2: "to", stroke, strokeWidth: 3, strokeLinecap: "round" }),
      Plot.dot(lives, { y: placeOf, x: "to", r: 3.5, stroke, fill: ({ alive }) => colour(alive ? "blue" : "paper") }),
      tips(lives, { y: placeOf, x: "to", title: ({ name, note }) => `${name}\n${note}` }),
    ],
  });
}

const LARGEST_RADIUS = 15;

/** Agents stand in a ring, the most influential at the top. */
export function graph(chart: GraphChart, width: number): Element {
  const names = chart.nodes.map(({ name }) => name);
  const room = roomFor(names, 0.22 * width);
  const labels = allFitted(names, room);
  const gap = LARGEST_RADIUS + 5;
  const radius = Math.min(140, width / 2 - room - gap);
  const height = 2 * (radius + gap + 16);
  const nodes = chart.nodes.map((node, place) => {
    const angle = (2 * Math.PI * place) / chart.nodes.length;
    return { ...node, x: Math.sin(angle), y: Math.cos(angle) };
  });
  const arrowsOf = (isBroken: boolean, style: Plot.ArrowOptions): Plot.Markish =>
    Plot.arrow(
      chart.arrows.filter(({ broken }) => broken === isBroken),
      {
        x1: ({ from }) => nodes[from].x,
        y1: ({ from }) => nodes[from].y,
        x2: ({ to }) => nodes[to].x,
        y2: ({ to }) => nodes[to].y,
        bend: 8,
        inset: LARGEST_RADIUS + 3,
        headLength: 8,
        strokeWidth: 1.2,
        ...style,
      },
    );
  const [side, top] = [width / 2 - radius, height / 2 - radius];
  return plot({
    width,
    height,
    marginLeft: side,
    marginRight: side,
    marginTop: top,
    marginBottom: top,
    x: { domain: [-1, 1], axis: null },
    y: { domain: [-1, 1], axis: null },
    r: { range: [0, LARGEST_RADIUS] },

    marks: [
      arrowsOf(false, { stroke: colour("soft"), strokeOpacity: ({ strength }) => 0.1 + 0.7 * strength }),
      arrowsOf(true, { stroke: colour("red"), strokeDasharray: "3 3", strokeOpacity: 0.6 }),
      Plot.dot(nodes, { x: "x", y: "y", r: "share", fill: toneOf, stroke: toneOf }),
      nodes.map(({ x, y }, place) =>
        Plot.text([labels[place]], {
          x,
          y,
          dx: gap * x,
          dy: -(gap + 6) * y,
          textAnchor: x > 0.1 ? "start" : x < -0.1 ? "end" : "middle",
          fill: colour("ink"),
        }),
      ),
      tips(nodes, { x: "x", y: "y", title: ({ name, share }) => `${name}\n${percent(share)} of influence` }),
    ],
  });
}
