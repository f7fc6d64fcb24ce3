import { withoutFormula } from "../base/formula.ts";

/** A column of a table as the page shows it. */
export interface Column {
  heading: string;
  isNumeric: boolean;
  cells: string[];
}

const NUMBER = String.raw`[+-]?\$?\d[\d,]*(?:\.\d+)?%?`;
const FIGURE = new RegExp(`^${NUMBER}$`);
const WITH_INTERVAL = new RegExp(String.raw`^(${NUMBER}) \(?(${NUMBER}) to (${NUMBER})\)?$`);

/** The ends of intervals get columns of their own, so that each cell is one number. */
function splitIntervals(column: Column): Column[] {
  const matches = column.cells.map((cell) => WITH_INTERVAL.exec(cell));
  if (!column.isNumeric || !matches.some(Boolean)) return [column];
  return ["", ", low", ", high"].map((suffix, part) => ({
    ...column,
    heading: column.heading + suffix,
    cells: matches.map((match, row) => match?.[part + 1] ?? (part === 0 ? column.cells[row] : "")),
  }));
}

/** The headings, and then each row. */
function linesOf(columns: readonly Column[], write: (text: string, isFigure: boolean) => string): string[][] {
  const written = columns.map(({ heading, isNumeric, cells }) => [
    write(heading, false),
    ...cells.map((cell) => write(cell, isNumeric && FIGURE.test(cell))),
  ]);
  return written[0].map((_, row) => written.map((cells) => cells[row]));
}

function csvCell(text: string, isFigure: boolean): string {
  return isFigure ? text.replace(/[+,]/g, "") : `"${withoutFormula(text).replaceAll('"', '""')}"`;
}

/** The byte order mark tells a spreadsheet that it is UTF-8. */
export function csvOf(columns: readonly Column[]): string {
  return `\uFEFF${linesOf(columns.flatMap(splitIntervals), csvCell).join("\n")}\n`;
}

const LATEX_NAMES: Record<string, string> = {
  "\\": "textbackslash",
  "^": "textasciicircum",
  "~": "textasciitilde",
  "<": "textless",
  ">": "textgreater",
  "|": "textbar",
  "`": "textasciigrave",
};

/** A bracket or a star at the start of a row would be read as part of the command before it. */
function latexText(text: string): string {
  return text
    .replace(/[\\^~<>|`{}$&#_%]/g, (mark) => (mark in LATEX_NAMES ? `\\${LATEX_NAMES[mark]}{}` : `\\${mark}`))
    .replace(/^[[*]/, "{$&}")
    .replace(/(?<=^|[ (])[-−](?=\d)|−/g, () => "$-$")
    .replace(/-(?=-)/g, "-{}");
}

/** Longer text is set as a paragraph. */
const LONGEST_LINE = 45;

export function latexOf(columns: readonly Column[]): string {
  const isLong = ({ cells }: Column): boolean => cells.some((cell) => cell.length > LONGEST_LINE);
  const paragraph = `p{${(0.4 / columns.filter(isLong).length).toFixed(2)}\\linewidth}`;
  const layout = columns.map((column) => (isLong(column) ? paragraph : column.isNumeric ? "r" : "l"));
  const [head, ...rows] = linesOf(columns, latexText).map((cells) => `${cells.join(" & ")} \\\\`);
  const body = ["\\toprule", head, "\\midrule", ...rows, "\\bottomrule"].join("\n");
  return `% Needs \\usepackage{booktabs}\n\\begin{tabular}{${layout.join("")}}\n${body}\n\\end{tabular}\n`;
}
