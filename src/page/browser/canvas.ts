import * as Plot from "@observablehq/plot";
import type { Tone } from "../chart.ts";
import { shortNames } from "../short-names.ts";

export const FONT_SIZE = 12;
export const LINE_HEIGHT = 14;

export const colour = (tone: Tone | "ink" | "soft" | "rule" | "paper"): string => `var(--${tone})`;
export const toneOf = ({ tone }: { tone: Tone }): string => colour(tone);

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
ruler.font = `600 ${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;

export const widthOf = (text: string): number => ruler.measureText(text).width;

/** Cuts out the middle, since names that are alike tend to differ at an end. */
export function fitted(name: string, room: number): string {
  const letters = [...name.replace(/\s+/g, " ")];
  let text = letters.join("");
  for (let kept = Math.min(letters.length - 1, 120); kept > 1 && widthOf(text) > room; kept--) {
    text = `${letters.slice(0, Math.ceil(kept / 2)).join("")}…${letters.slice(-Math.floor(kept / 2)).join("")}`;
  }
  return text;
}

/** Names that differ still differ once they fit. */
export function allFitted(names: readonly string[], room: number): string[] {
  return shortNames(names, (name) => fitted(name, room));
}

/** The width of the longest name, up to a limit. */
export function roomFor(names: readonly string[], most: number): number {
  return Math.min(most, Math.max(0, ...names.map(widthOf)));
}

export const brief = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 4 });

export function plot(options: Plot.PlotOptions): ReturnType<typeof Plot.plot> {
  const style = { fontSize: `${FONT_SIZE}px`, fontFamily: "inherit", overflow: "visible" };
  return Plot.plot({ style, color: { type: "identity" }, ...options });
}

/** The options of an axis with a faint grid, and its label centred beneath or set above. */
export function axis(side: "x" | "y", label: string, options: Plot.ScaleOptions = {}): Plot.ScaleOptions {
  const placing: Plot.ScaleOptions =
    side === "x" ? { labelAnchor: "center", tickSpacing: 70 } : { grid: true, tickSpacing: 45 };
  return { label, labelArrow: "none", tickSize: 0, tickPadding: 7, ...placing, ...options };
}

export const MARGINS = { marginTop: 30, marginBottom: 42, marginLeft: 42, marginRight: 14 };

/** Shows a datum's `title` while the pointer is near. */
export function tips<Datum>(
  data: Datum[],
  options: Omit<Plot.TipOptions, "title"> & { title: (datum: Datum) => string },
): Plot.Markish {
  return Plot.tip(data, Plot.pointer({ fill: colour("paper"), stroke: colour("rule"), lineWidth: 18, ...options }));
}

/** Moves labels that would overlap evenly apart, and none past `bottom`. They keep their order. */
export function spread(positions: readonly number[], bottom: number): number[] {
  const order = positions.map((_, place) => place).sort((a, b) => positions[a] - positions[b]);
  const [lowered, raised] = [[...positions], [...positions]];
  let edge = -Infinity;
  for (const place of order) edge = lowered[place] = Math.max(positions[place], edge + LINE_HEIGHT);
  edge = Infinity;
  for (const place of order.toReversed()) edge = raised[place] = Math.min(positions[place], edge - LINE_HEIGHT);
  return positions.map((_, place) => {
    const below = order.length - 1 - order.indexOf(place);
    return Math.min((lowered[place] + raised[place]) / 2, bottom - below * LINE_HEIGHT);
  });
}
