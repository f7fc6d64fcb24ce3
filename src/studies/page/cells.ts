import { type Content, type Html, html } from "../../page/html.ts";
import type { Interval } from "../../report/intervals.ts";
import type { Difference } from "../statistics/crossed.ts";
import type { Measure } from "../statistics/measures.ts";
import { changeIn, valueIn, verdictOn } from "../wording.ts";
import type { RunNotes } from "./view.ts";

const CLASSES: Partial<Record<string, string>> = { better: "good", worse: "bad" };

export const BOLD_NOTE = "Bold marks an interval that leaves out zero, and a bare 0 means the same on every question.";

/** A figure with its interval beneath, in the form that a saved table splits into three columns. */
function withInterval(figure: Content, { low, high }: Interval, write: (value: number | null) => string): Content {
  return low === null ? figure : html`${figure} <br><small>(${write(low)} to ${write(high)})</small>`;
}

export function meanCell(measure: Measure, mean: Interval): Content {
  return withInterval(valueIn(measure, mean.estimate), mean, (end) => valueIn(measure, end));
}

export function differenceCell(measure: Measure, difference: Difference): Content {
  const verdict = verdictOn(measure, difference);
  if (verdict === "the same") return "0";
  const change = changeIn(measure, difference.estimate);
  const figure = difference.detected ? html`<b class="${CLASSES[verdict]}">${change}</b>` : change;
  return withInterval(figure, difference, (end) => changeIn(measure, end));
}

/** A link to a run's own page, which opens at a question if one is given. */
export function runLink({ path }: RunNotes, text: Content, question?: string): Html {
  const folder = path.split("/").map(encodeURIComponent).join("/");
  const place = question !== undefined && `#question=${encodeURIComponent(question)}`;
  return html`<a href="./${folder}/report.html${place}">${text}</a>`;
}
