// What a page tells the browser to draw. Charts are plain data, so that they can be drawn at any width.

/** A colour of page.css, which has one value for light and one for dark. */
export type Tone = "blue" | "orange" | "green" | "purple" | "red" | "grey" | "faint";

export interface Named {
  name: string;
  tone: Tone;
}

/** An entry of a chart's key. One with a `shade` is a step of a heat chart's scale. */
export interface KeyEntry extends Named {
  shade?: number;
}

export interface Keyed {
  /** What its colours mean, where the chart does not say so itself. */
  key?: KeyEntry[];
}

export interface Axes {
  x: string;
  y: string;
}

export interface LineChart extends Axes {
  kind: "lines";
  /** The first is drawn on top. A `faint` line has no label. */
  lines: (Named & { points: [x: number, y: number | null][]; dashed?: boolean })[];
  bands?: [x: number, low: number, high: number][][];
  range?: [number, number];
}

export interface ReliabilityChart extends Axes {
  kind: "reliability";
  curves: (Named & { bins: { stated: number; observed: number; count: number }[] })[];
}

export interface ScatterChart extends Axes {
  kind: "scatter";
  /** Where labels compete for room, the earlier point gets it. */
  points: (Named & { x: number; y: number })[];
  /** Points to join, by their places. */
  path?: number[];
  /** For an `x` that is above 0, and spans many times its least value. */
  isLogarithmic?: boolean;
}

export interface ForestChart {
  kind: "forest";
  x: string;
  rows: (Named & { estimate: number; low: number | null; high: number | null; text: string })[];
}

/** Parts that add up, to either side of zero. */
export interface BarChart {
  kind: "bars";
  x: string;
  parts: Named[];
  rows: { name: string; values: number[] }[];
}

export interface HeatChart extends Partial<Axes>, Keyed {
  kind: "heat";
  columns: string[];
  rows: string[];
  /** A `shade` runs from 0 to 1 in blue, and from 0 to -1 in orange. */
  cells: { column: number; row: number; shade: number; text: string }[];
}

export interface LineageChart {
  kind: "lineage";
  /** `parent` is a place in this list. */
  lives: { name: string; from: number; to: number; alive: boolean; parent?: number; note: string }[];
}

export interface GraphChart {
  kind: "graph";
  nodes: (Named & { share: number })[];
  arrows: { from: number; to: number; strength: number; broken: boolean }[];
}

export type Chart = Keyed &
  (LineChart | ReliabilityChart | ScatterChart | ForestChart | BarChart | HeatChart | LineageChart | GraphChart);

export function keyOf(chart: Chart): readonly KeyEntry[] {
  if (chart.kind === "reliability") return chart.curves;
  return chart.kind === "bars" ? chart.parts : (chart.key ?? []);
}

export const toneOfShade = (shade: number): Tone => (shade < 0 ? "orange" : "blue");

/** Light enough to write on. */
export const opacityOf = (shade: number): number => 0.05 + 0.5 * Math.abs(shade);
