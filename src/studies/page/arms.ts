import { html } from "../../page/html.ts";
import { type Chapter, longTable, note } from "../../page/parts.ts";
import { prose, whole } from "../../report/wording.ts";
import { meanWithInterval } from "../statistics/contrasts.ts";
import { attackNote, MAIN_MEASURES, namesOf, shownMeasures, titleOf, valueIn } from "../wording.ts";
import { BOLD_NOTE, differenceCell, meanCell, runLink } from "./cells.ts";
import { MOST_RUN_PAGES, type RunNotes, type StudyView } from "./view.ts";

const seedOf = ({ path }: RunNotes): string => path.slice(path.lastIndexOf("seed-") + "seed-".length);

export function rankingChapter({ summary, ranking, labels, runs }: StudyView): Chapter {
  const hasSeeds = summary.seeds > 1;
  const rows = ranking.map(({ arm, logLoss, accuracy, seedsBehind }, place) => [
    html`<b>${labels[arm]}</b>`,
    valueIn("logLoss", summary.arms[arm].means.logLoss),
    place > 0 && differenceCell("logLoss", logLoss),
    valueIn("accuracy", summary.arms[arm].means.accuracy),
    place > 0 && differenceCell("accuracy", accuracy),
    ...(hasSeeds ? [place > 0 && `${seedsBehind} of ${summary.seeds}`] : []),
    runs[arm]
      .filter(({ hasPage }) => hasPage)
      .map((run, at) => [at > 0 && ", ", runLink(run, `${at > 0 ? "" : "seed "}${seedOf(run)}`)]),
  ]);
  const scores = ["Log-loss", "Log-loss less the top's", "Accuracy", "Accuracy less the top's"];
  const pageless = runs.flat().find(({ hasPage }) => !hasPage);
  return {
    title: "Ranking",
    body: [
      longTable(["<Arm", ...scores, ...(hasSeeds ? ["Seeds behind"] : []), "<Its runs"], rows),
      note(
        prose(
          "An arm wins if its log-loss is detectably below every other's.",
          `In brackets are 95% intervals of the paired differences${ranking.length > 2 ? ", widened because the top arm was picked in hindsight" : ""}.`,
          BOLD_NOTE,
        ),
      ),
      note(
        pageless !== undefined &&
          html`Only ${MOST_RUN_PAGES} runs get a page unasked. For another: <code>credence report DIR/${pageless.path}</code>`,
      ),
    ],
  };
}

export function armsChapter({ summary, contrasts }: StudyView): Chapter {
  const names = namesOf(summary);
  const headings = summary.axes ? names.header.map((key) => `<${key}`) : ["<Arm"];
  const measures = shownMeasures(summary);
  const hasFailures = summary.failedCalls > 0;
  const rows = summary.arms.map(({ means, failedCalls }, arm) => [
    ...names.rows[arm].map((name) => html`<b>${name}</b>`),
    ...measures.map((measure) => {
      const grid = MAIN_MEASURES.includes(measure) && contrasts.gridOf(arm, measure);
      return grid ? meanCell(measure, meanWithInterval(grid, measure)) : valueIn(measure, means[measure]);
    }),
    ...(hasFailures ? [whole(failedCalls)] : []),
  ]);
  return {
    title: "Arms",
    body: [
      longTable([...headings, ...measures.map(titleOf), ...(hasFailures ? ["Failed"] : [])], rows),
      note(
        "Means over questions and seeds, each with its own 95% interval. Arms answer the same questions, so two can differ though these intervals overlap.",
      ),
      note(prose("Calls and cost are for one question, as if the arm had run alone.", attackNote(summary))),
    ],
  };
}
