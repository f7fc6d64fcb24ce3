import { maxBy } from "../../base/collections.ts";
import { range, sum } from "../../base/numbers.ts";
import { type Content, html } from "../../page/html.ts";
import { type Chapter, lead, longTable, note } from "../../page/parts.ts";
import { counted, prose, whole } from "../../report/wording.ts";
import type { Grid } from "../statistics/crossed.ts";
import { runLink } from "./cells.ts";
import { featuredArms, type StudyView } from "./view.ts";

const MOST_LISTED = 100;
const LONGEST_TEXT = 120;

const spreadOf = (values: readonly number[]): number => Math.max(...values) - Math.min(...values);
const totalAt = (grid: Grid, question: number): number => sum(grid.map((bySeed) => bySeed[question]));

/** The places of the questions on which some seed's arms were not equally right, the widest gap first. Each arm has a grid. */
export function disagreements(accuracy: readonly Grid[], logLoss: readonly Grid[]): number[] {
  const gapIn = (grids: readonly Grid[], question: number): number =>
    spreadOf(grids.map((grid) => totalAt(grid, question)));
  const [first] = accuracy;
  return range(first[0].length)
    .filter((question) => first.some((_, seed) => spreadOf(accuracy.map((grid) => grid[seed][question])) > 0))
    .map((question) => ({ question, right: gapIn(accuracy, question), bits: gapIn(logLoss, question) }))
    .sort((a, b) => b.right - a.right || b.bits - a.bits)
    .map(({ question }) => question);
}

function clipped(text = ""): string {
  const letters = [...text.slice(0, 2 * LONGEST_TEXT + 1)];
  return letters.length > LONGEST_TEXT ? `${letters.slice(0, LONGEST_TEXT).join("")}…` : text;
}

export function questionsChapter(view: StudyView): Chapter {
  const { summary, contrasts, labels, runs, questionTexts } = view;
  const arms = featuredArms(view);
  const [accuracy, logLoss] = (["accuracy", "logLoss"] as const).map((column) =>
    arms.map((arm) => contrasts.columnOf(arm, column)),
  );
  const found = disagreements(accuracy, logLoss);
  const withPages = range(summary.seeds).filter((seed) => arms.every((arm) => runs[arm][seed].hasPage));

  function rowOf(question: number): Content[] {
    const id = contrasts.ids[question];
    const seed = maxBy(withPages, (seed) => spreadOf(accuracy.map((grid) => grid[seed][question])));
    const cells = arms.map((arm, place) => {
      const right = Number(totalAt(accuracy[place], question).toFixed(1));
      const text = summary.seeds > 1 ? `${right} of ${summary.seeds}` : ({ 0: "wrong", 1: "right" }[right] ?? "tied");
      const tone = right === summary.seeds ? "good" : right === 0 && "bad";
      const mark = html`<span class="${tone}">${text}</span>`;
      return seed === undefined ? mark : runLink(runs[arm][seed], mark, id);
    });
    return [html`${id} <small>${clipped(questionTexts.get(id))}</small>`, ...cells];
  }

  const who = arms.length < labels.length ? "The first arm, the best few and the worst" : "The arms";
  const finding =
    found.length > 0
      ? `${who} disagree on ${whole(found.length)} of ${counted(summary.questions, "question")}: one was right where another was not.`
      : `${who} were right on the very same questions.`;
  const how = prose(
    summary.seeds > 1 && "A cell counts the seeds in which the arm was right, and a tie between options earns a part.",
    `Each link opens the question in that arm's run${summary.seeds > 1 ? ", at a seed in which the arms differ if one has a page" : ""}.`,
    found.length > MOST_LISTED &&
      `These are the ${MOST_LISTED} widest gaps, and credence export DIR prints every answer.`,
  );
  return {
    title: "Questions",
    body: [
      lead(finding),
      found.length > 0 && [
        longTable(["<Question", ...arms.map((arm) => `<${labels[arm]}`)], found.slice(0, MOST_LISTED).map(rowOf)),
        note(how),
      ],
    ],
  };
}
