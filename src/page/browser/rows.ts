import * as Plot from "@observablehq/plot";
import { range, sum } from "../../base/numbers.ts";
import { signed } from "../../report/wording.ts";
import { type BarChart, type ForestChart, type HeatChart, opacityOf, toneOfShade } from "../chart.ts";
import { allFitted, axis, colour, MARGINS, plot, roomFor, tips, toneOf, widthOf } from "./canvas.ts";

/** An axis of names. They are placed by number, since two may be the same. */
export function namesAxis(names: readonly string[], room: number): Plot.ScaleOptions {
  const labels = allFitted(names, room);
  return {
    type: "band",
    domain: range(names.length),
    label: null,
    tickSize: 0,
    tickPadding: 8,
    tickFormat: (place: number) => labels[place],
  };
}

/** A frame with a named row for each thing. */
export function rowsFrame(names: readonly string[], width: number, rowHeight: number): Plot.PlotOptions {
  const room = roomFor(names, 0.38 * width);
  const height = names.length * rowHeight + MARGINS.marginBottom + 4;
  return { ...MARGINS, width, height, marginTop: 4, marginLeft: room + 10, y: namesAxis(names, room) };
}

export const placeOf = (_: unknown, place: number): number => place;

/** Where every value is zero, Plot would stretch each mark over the whole width. */
function domainOf(values: readonly (number | null)[]): [number, number] | undefined {
  return values.some(Boolean) ? undefined : [-1, 1];
}

export function forest({ rows, x }: ForestChart, width: number): Element {
  return plot({
    ...rowsFrame(
      rows.map(({ name }) => name),
      width,
      30,
    ),
    marginRight:
      roomFor(
        rows.map(({ text }) => text),
        80,
      ) + 14,
    x: axis("x", x, {
      nice: true,
      grid: true,
      tickSpacing: 60,
      inset: 6,
      domain: domainOf(rows.flatMap(({ estimate, low }) => [estimate, low])),
    }),
    marks: [
      Plot.ruleX([0], { stroke: colour("ink") }),
      Plot.ruleY(rows, { y: placeOf, x1: "low", x2: "high", stroke: toneOf, strokeWidth: 2.5, strokeLinecap: "round" }),
      Plot.dot(rows, { y: placeOf, x: "estimate", r: 5, fill: toneOf, stroke: colour("paper") }),
      Plot.text(rows, {
        y: placeOf,
        text: "text",
        frameAnchor: "right",
        textAnchor: "start",
        dx: 12,
        fill: toneOf,
        fontWeight: 600,
      }),
      tips(rows, {
        y: placeOf,
        x: "estimate",
        title: ({ name, text, low, high }) => `${name}\n${text} (${signed(low)} to ${signed(high)})`,
      }),
    ],
  });
}

export function bars({ rows, parts, x }: BarChart, width: number): Element {
  const pieces = rows.flatMap(({ values }, row) => values.map((value, part) => ({ row, value, ...parts[part] })));
  const totals = rows.map(({ values }) => signed(sum(values)));
  return plot({
    ...rowsFrame(
      rows.map(({ name }) => name),
      width,
      Math.min(56, Math.max(22, 230 / rows.length)),
    ),
    marginRight: roomFor(totals, 80) + 14,
    x: axis("x", x, { nice: true, grid: true, domain: domainOf(pieces.map(({ value }) => value)) }),
    marks: [
      Plot.barX(pieces, {
        y: "row",
        x: "value",
        fill: toneOf,
        insetTop: 3,
        insetBottom: 3,
        title: ({ name, value }) => `${name}: ${signed(value)}`,
      }),
      Plot.ruleX([0], { stroke: colour("ink") }),
      Plot.text(totals, { y: placeOf, frameAnchor: "right", textAnchor: "start", dx: 12, fill: colour("ink") }),
    ],
  });
}

export function heat({ rows, columns, cells, x, y }: HeatChart, width: number): Element {
  const room = roomFor(rows, 0.4 * width);
  const cellWidth = Math.min(130, (width - room - 10) / columns.length);
  const cellHeight = Math.min(cellWidth, Math.max(18, Math.min(44, 300 / rows.length)));
  const isTurned = columns.some((name) => widthOf(name) > cellWidth - 4);
  const columnRoom = isTurned ? roomFor(columns, 100) : cellWidth;
  const [marginTop, marginBottom] = [y ? 24 : 4, (isTurned ? columnRoom + 12 : 26) + (x ? 16 : 0)];
  const hasRoom = cells.every(({ text }) => widthOf(text) < cellWidth - 5);
  const place = { x: "column", y: "row" };
  return plot({
    width: room + 10 + cellWidth * columns.length,
    height: marginTop + cellHeight * rows.length + marginBottom,
    marginTop,
    marginBottom,
    marginLeft: room + 10,
    marginRight: 0,
    padding: 0,
    x: { ...namesAxis(columns, columnRoom), tickRotate: isTurned ? -90 : 0, label: x ?? null },
    y: { ...namesAxis(rows, room), label: y ?? null, labelAnchor: "top" },

    marks: [
      Plot.cell(cells, {
        ...place,
        inset: 1,
        r: 2,
        fill: ({ shade }) => colour(toneOfShade(shade)),
        fillOpacity: ({ shade }) => opacityOf(shade),
      }),
      hasRoom ? Plot.text(cells, { ...place, text: "text", fill: colour("ink") }) : null,
      tips(cells, { ...place, title: ({ row, column, text }) => `${rows[row]}\n${columns[column]}\n${text}` }),
    ],
  });
}
