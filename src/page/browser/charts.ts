import type { Chart } from "../chart.ts";
import { markupOf } from "../html.ts";
import { keyView } from "../parts.ts";
import { graph, lineage } from "./networks.ts";
import { lines, reliability, scatter } from "./planes.ts";
import { bars, forest, heat } from "./rows.ts";

const painters = { lines, reliability, scatter, forest, bars, heat, lineage, graph };

export const chartIn = <Kind extends Chart>(frame: HTMLElement): Kind => JSON.parse(frame.dataset.chart ?? "");

export function paint(chart: Chart, width: number): Element {
  return (painters[chart.kind] as (chart: Chart, width: number) => Element)(chart, width);
}

/** Draws a frame's chart, and again whenever its width changes. */
export function keepDrawn(frame: HTMLElement): void {
  let width = 0;
  const redraw = (): void => {
    if (frame.clientWidth === width || frame.clientWidth === 0) return;
    width = frame.clientWidth;
    frame.replaceChildren(paint(chartIn(frame), width));
  };
  redraw();
  addEventListener("resize", redraw);
}

export function replaceChart(frame: HTMLElement, chart: Chart): void {
  frame.dataset.chart = JSON.stringify(chart);
  frame.replaceChildren(paint(chart, frame.clientWidth));
  const key = frame.parentElement?.querySelector(".key");
  if (key) key.outerHTML = markupOf(keyView(chart));
}
