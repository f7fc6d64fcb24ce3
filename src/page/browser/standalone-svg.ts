import { entryOf } from "../../base/collections.ts";
import { type Chart, keyOf, opacityOf } from "../chart.ts";
import { type Content, html, markupOf } from "../html.ts";
import { colour, FONT_SIZE, widthOf } from "./canvas.ts";
import { paint } from "./charts.ts";

const [WIDTH, PADDING, LINE] = [620, 12, 17];

function wrapped(text: string): string[] {
  const lines: string[] = [];
  for (const word of text.match(/\S+/g) ?? []) {
    if (lines.length > 0 && widthOf(`${lines.at(-1)} ${word}`) <= WIDTH) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** The title, the key, the chart and the caption, from top to bottom. Each is a group that an editor can take out. */
function layout(chart: Chart, title: string, caption: string): string {
  let [x, y] = [0, 0];
  const paragraph = (text: string): Content => wrapped(text).map((line) => textAt(0, line, LINE));
  function textAt(left: number, text: string, drop: number): Content {
    y += drop;
    return html`<text x="${left}" y="${y - 5}">${text}</text>`;
  }
  const heading = paragraph(title);
  const key = keyOf(chart).map(({ name, tone, shade }) => {
    const width = widthOf(name) + 28;
    if (x + width > WIDTH) x = 0;
    const text = textAt(x + 14, name, x === 0 ? LINE + 2 : 0);
    const [radius, opacity] = shade === undefined ? [5, 1] : [1, opacityOf(shade)];
    x += width;
    return html`<rect x="${x - width}" y="${y - 14}" width="10" height="10" rx="${radius}" fill="${colour(tone)}" fill-opacity="${opacity}"/>${text}`;
  });
  const drawing = paint(chart, WIDTH);
  for (const idle of drawing.querySelectorAll('style, [aria-label="tip"]')) idle.remove();
  // Some editors would paint a label's halo over its letters.
  for (const label of drawing.querySelectorAll("[paint-order]")) label.removeAttribute("stroke");
  const top = y + 6;
  y = top + Number(drawing.getAttribute("height")) + 10;
  const foot = paragraph(caption);
  const [width, height] = [WIDTH + 2 * PADDING, y + 2 * PADDING];
  const [before, after] = [
    html`<svg width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-size="${FONT_SIZE}" font-family="Helvetica, Arial, sans-serif">
<title>${title}</title><rect width="${width}" height="${height}" fill="${colour("paper")}"/>
<g transform="translate(${PADDING},${PADDING})" fill="${colour("ink")}"><g id="title" font-weight="700">${heading}</g><g id="key">${key}</g>
<g id="chart" transform="translate(0,${top})" fill="currentColor" text-anchor="middle">`,
    html`</g><g id="caption" fill="currentColor">${foot}</g></g></svg>`,
  ].map(markupOf);
  return before + drawing.innerHTML + after;
}

/** The colours of the page in light, on white, by the values that stand for them in a drawing. */
function plainColour(value: string): string {
  if (["var(--paper)", "var(--plot-background)"].includes(value)) return "#fff";
  const sample = document.body.appendChild(document.createElement("span"));
  sample.style.cssText = `color-scheme: light; color: ${value === "currentColor" ? colour("soft") : value}`;
  const { color } = getComputedStyle(sample);
  sample.remove();
  return color;
}

/** A chart as a file that needs no style sheet. It is the same whatever the window's width and colours. */
export function standaloneSvg(chart: Chart, title: string, caption: string): string {
  const holder = document.createElement("div");
  holder.innerHTML = layout(chart, title, caption);
  const colours = new Map<string, string>();
  for (const element of holder.querySelectorAll("*")) {
    for (const name of ["fill", "stroke"]) {
      const value = element.getAttribute(name) ?? "";
      if (!/^(var\(|currentColor)/.test(value)) continue;
      element.setAttribute(
        name,
        entryOf(colours, value, () => plainColour(value)),
      );
    }
  }
  // XML has no place for control characters.
  return new XMLSerializer().serializeToString(holder.children[0]).replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
}
