import type { AgentKind } from "../report/agent-kinds.ts";
import { counted, dollars, whole } from "../report/wording.ts";
import { type Chart, type HeatChart, keyOf, opacityOf, toneOfShade } from "./chart.ts";
import { type Content, type Html, html } from "./html.ts";
import { termIn } from "./terms.ts";

/** A part of a page, with its entry in the menu. */
export interface Chapter {
  title: string;
  body: Content;
  /** What only the script reads. */
  data?: Content;
}

export function keyView(chart: Chart): Content {
  const entries = keyOf(chart).map(({ name, tone, shade }) => {
    const step = shade !== undefined && `;opacity:${opacityOf(shade)};border-radius:0;scale:1.5`;
    return html`<span><i style="background:var(--${tone})${step}"></i>${name}</span>`;
  });
  return entries.length > 0 && html`<p class="key">${entries}</p>`;
}

export function chartFigure(title: string, caption: string, chart: Chart, aside?: string): Html {
  const data = JSON.stringify(chart, (_, value) => (typeof value === "number" ? Number(value.toPrecision(7)) : value));
  return html`<figure><h3>${title}${aside && html` <small>${aside}</small>`}</h3>${keyView(chart)}
    <div class="chart" role="img" aria-label="${title}" data-chart="${data}"></div>
    ${caption && html`<figcaption>${caption}</figcaption>`}</figure>`;
}

/** Side by side where there is room. */
export function gallery(...figures: Content[]): Html {
  return html`<div class="gallery">${figures}</div>`;
}

/** The cells of a square table of values from -1 to 1. */
export function matrixChart(names: string[], valueAt: (row: number, column: number) => number | null): HeatChart {
  const cells = names.flatMap((_, row) =>
    names.flatMap((_, column) => {
      const shade = row === column ? null : valueAt(row, column);
      return shade === null ? [] : { row, column, shade, text: shade.toFixed(2) };
    }),
  );
  const steps = cells.some(({ shade }) => shade < 0) ? [-1, -0.5, 0, 0.5, 1] : [0, 0.25, 0.5, 0.75, 1];
  const key = steps.map((shade) => ({ name: `${shade}`, tone: toneOfShade(shade), shade }));
  return { kind: "heat", rows: names, columns: names, cells, key };
}

function defined(heading: string): Content {
  const term = termIn(heading);
  return term ? html`<abbr title="${term.name}: ${term.meaning}">${heading}</abbr>` : heading;
}

/** A heading that starts with `<` is that of a column of text, which is set to the left. */
export function table(headings: readonly string[], rows: readonly (readonly Content[])[]): Html {
  const kindOf = (column: number): string => (headings[column].startsWith("<") ? "text" : "number");
  const head = headings.map(
    (text, column) => html`<th class="${kindOf(column)}">${defined(text.replace(/^</, ""))}</th>`,
  );
  const body = rows.map(
    (row) => html`<tr>${row.map((cell, at) => html`<td class="${kindOf(at)}"><div>${cell}</div></td>`)}</tr>`,
  );
  return html`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

const ROWS_IN_SIGHT = 12;

/** A table whose later rows open on request. */
export function longTable(headings: readonly string[], rows: readonly (readonly Content[])[]): Html {
  if (rows.length <= ROWS_IN_SIGHT + 4) return table(headings, rows);
  return html`<div class="long">${table(headings, rows)}
    <label><input type="checkbox"> Show all ${whole(rows.length)}</label></div>`;
}

const NAMES_IN_SIGHT = 8;

/** A list whose later names open on request. */
export function nameList(names: readonly string[]): Content {
  if (names.length <= NAMES_IN_SIGHT + 1) return names.join(", ") || "none";
  const [first, rest] = [names.slice(0, NAMES_IN_SIGHT), names.slice(NAMES_IN_SIGHT)];
  return html`${first.join(", ")}, <details class="rest"><summary>and ${whole(rest.length)} more</summary>${rest.join(", ")}</details>`;
}

export function note(text: Content): Content {
  return text && html`<p class="note">${text}</p>`;
}

export function lead(text: Content): Content {
  return text && html`<p class="lead">${text}</p>`;
}

export function facts(entries: Record<string, Content>): Html {
  const items = Object.entries(entries).map(
    ([name, value]) => value !== false && value !== undefined && html`<div><dt>${name}</dt><dd>${value}</dd></div>`,
  );
  return html`<dl class="facts">${items}</dl>`;
}

export function costText({ costUsd, unpricedCalls }: { costUsd: number; unpricedCalls: number }): string | false {
  const unpriced = unpricedCalls > 0 && `${counted(unpricedCalls, "call")} of unknown price`;
  return [costUsd > 0 && dollars(costUsd), unpriced].filter(Boolean).join(" and ") || false;
}

const MEANINGS: Record<AgentKind, string> = {
  live: "Live agents are models that were prompted for this task.",
  recorded: "Recorded agents replay beliefs from a file, and call no model.",
  simulated: "Simulated agents call no model: their figures show the method at work, and not how any model behaves.",
};

export interface Opening {
  /** Such as `Run`. */
  form: string;
  task: string;
  kinds: readonly AgentKind[];
  headline: string;
  finding: string;
  facts: Record<string, Content>;
  /** What a reader must know before trusting the figures. */
  caveats: string;
}

export function masthead(opening: Opening): Html {
  const { form, task, kinds, headline, finding, caveats } = opening;
  return html`<header><p class="eyebrow"><span>${form} on <b>${task}</b></span>
    ${kinds.map((kind) => html`<span class="badge ${kind}">${kind} agents</span>`)}</p>
    <h1>${headline}</h1><p class="finding">${finding}</p>
    ${caveats && html`<p class="caveats">${caveats}</p>`}${facts(opening.facts)}
    ${note(kinds.map((kind) => MEANINGS[kind]).join(" "))}</header>`;
}
