import { type Column, csvOf, latexOf } from "../table-text.ts";
import { chartIn } from "./charts.ts";
import { standaloneSvg } from "./standalone-svg.ts";

interface Format {
  name: string;
  extension: string;
  write(): string;
}

/** On one line, with folded parts opened and small print in brackets. */
function textOf(element: Element | null | undefined): string {
  if (!element) return "";
  const copy = element.cloneNode(true) as Element;
  for (const extra of copy.querySelectorAll("summary, .wide")) extra.remove();
  for (const part of copy.querySelectorAll("p, br")) part.before(" ");
  for (const small of copy.querySelectorAll("small")) small.replaceWith(small.textContent.replace(/^[^(].*/s, " ($&)"));
  return copy.textContent.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** Without those that hold only drawings. */
function columnsOf({ rows }: HTMLTableElement): Column[] {
  const [head, ...body] = rows;
  const columns = [...head.cells].map((heading, place) => ({
    heading: textOf(heading),
    isNumeric: heading.classList.contains("number"),
    cells: body.map(({ cells }) => textOf(cells[place])),
  }));
  return columns.filter(({ heading, cells }) => heading || cells.some(Boolean));
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function buttons(title: string, formats: readonly Format[]): HTMLElement {
  const stem = title
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-");
  const row = Object.assign(document.createElement("p"), { className: "save" });
  for (const { name, extension, write } of formats) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: name });
    button.ariaLabel = `Save ${title} as ${name}`;
    button.addEventListener("click", () => download(`${stem}.${extension}`, write()));
    row.append(button);
  }
  return row;
}

/** A figure with no caption of its own shares the note above its gallery. */
function captionOf(figure: Element): string {
  const above = figure.closest(".gallery")?.previousElementSibling;
  return textOf(figure.querySelector("figcaption") ?? (above?.matches(".note") ? above : undefined));
}

export function offerSvg(frame: HTMLElement): void {
  const figure = frame.parentElement as HTMLElement;
  const write = (): string => standaloneSvg(chartIn(frame), textOf(figure.querySelector("h3")), captionOf(figure));
  figure.prepend(buttons(frame.ariaLabel ?? "", [{ name: "SVG", extension: "svg", write }]));
}

export function offerTable(table: HTMLTableElement): void {
  const heading = table.closest("figure")?.querySelector("h3");
  const chapter = table.closest("section")?.querySelector("h2");
  const title = textOf(heading) || `${textOf(chapter)} ${textOf(table.rows[0].cells[0])}`.trim();
  table.closest(".scroll")?.before(
    buttons(title, [
      { name: "CSV", extension: "csv", write: () => csvOf(columnsOf(table)) },
      { name: "LaTeX", extension: "tex", write: () => latexOf(columnsOf(table)) },
    ]),
  );
}
