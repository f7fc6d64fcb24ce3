import * as Plot from "@observablehq/plot";
import type { ScatterChart } from "../chart.ts";
import { allFitted, colour, LINE_HEIGHT, MARGINS, toneOf, widthOf } from "./canvas.ts";

/** In pixels. It is one line high. */
interface Box {
  left: number;
  right: number;
  middle: number;
}

const DOT_RADIUS = 6;

/** Where a label may stand, as its gap from the dot and its rise, the nearest first. */
const OFFSETS = [3, 18, 40, 70]
  .flatMap((gap) => [0, -1, 1, -2, 2, -3, 3, -4, 4, -6, 6, -8, 8].map((step) => [gap, (step * LINE_HEIGHT) / 2]))
  .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));

const overlap = (a: Box, b: Box): boolean =>
  a.left < b.right && b.left < a.right && Math.abs(a.middle - b.middle) < LINE_HEIGHT - 1;

/** Names each point in the nearest free place. A label that is not right beside its point has a line to it. */
export function pointLabels(
  points: ScatterChart["points"],
  x: Plot.Scale,
  y: Plot.Scale,
  width: number,
  height: number,
): Plot.Markish {
  const labels = allFitted(
    points.map(({ name }) => name),
    0.55 * width,
  );
  const taken: Box[] = points.map((point) => ({
    left: x.apply(point.x) - DOT_RADIUS,
    right: x.apply(point.x) + DOT_RADIUS,
    middle: y.apply(point.y),
  }));
  const isFree = (box: Box): boolean =>
    box.left > MARGINS.marginLeft &&
    box.right < width &&
    box.middle > MARGINS.marginTop - 4 &&
    box.middle < height - MARGINS.marginBottom &&
    !taken.some((other) => overlap(box, other));

  return points.map((point, place) => {
    if (point.tone === "faint") return null;
    const [dot, length] = [taken[place], widthOf(labels[place])];
    const box = OFFSETS.flatMap(([gap, rise]) =>
      [dot.right + gap, dot.left - gap - length].map((left) => ({
        left,
        right: left + length,
        middle: dot.middle + rise,
      })),
    ).find(isFree);
    if (!box) return null;
    taken.push(box);
    const isRight = box.left > dot.left;
    const edge = isRight ? box.left - 2 : box.right + 2;
    const isApart = Math.hypot(edge - (isRight ? dot.right : dot.left), box.middle - dot.middle) > LINE_HEIGHT / 3;
    const end = [x.invert?.(edge), y.invert?.(box.middle)];
    return [
      isApart
        ? Plot.line([[point.x, point.y], end], { stroke: colour("soft"), strokeWidth: 1, strokeDasharray: "0.5 2.5" })
        : null,
      Plot.text([labels[place]], {
        x: point.x,
        y: point.y,
        textAnchor: isRight ? "start" : "end",
        dx: (isRight ? box.left : box.right) - dot.left - DOT_RADIUS,
        dy: box.middle - dot.middle,
        fill: toneOf(point),
        stroke: colour("paper"),
        fontWeight: 600,
      }),
    ];
  });
}
