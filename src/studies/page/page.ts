import { documentOf, taskName } from "../../page/document.ts";
import { costText, type Opening } from "../../page/parts.ts";
import { whole } from "../../report/wording.ts";
import { caveatsOf, studyVerdict } from "../verdict.ts";
import { armsChapter, rankingChapter } from "./arms.ts";
import { differencesChapter } from "./comparison.ts";
import { leversChapter } from "./levers.ts";
import { questionsChapter } from "./questions.ts";
import { roundsChapter } from "./rounds.ts";
import { setupChapter } from "./setup.ts";
import { gridChapter, rowsChapter, stepsChapter } from "./sweep.ts";
import { tradeOffsChapter } from "./trade-offs.ts";
import type { StudyView } from "./view.ts";

function openingOf({ summary, ranking, manifests: [manifest] }: StudyView): Opening {
  const { arms, axes, seeds, questions, calls, failedCalls, reusedCalls } = summary;
  return {
    form: axes ? "Sweep" : "Comparison",
    task: taskName(manifest),
    kinds: [...new Set(arms.flatMap(({ agentKinds }) => agentKinds))],
    ...studyVerdict(summary, ranking),
    facts: {
      Arms: whole(arms.length),
      Seeds: seeds,
      Questions: whole(questions),
      Calls: whole(calls),
      Reused: reusedCalls > 0 && whole(reusedCalls),
      "Failed replies": whole(failedCalls),
      Cost: costText(summary),
      Date: manifest.createdAt.slice(0, 10),
    },
    caveats: caveatsOf(summary),
  };
}

const CHAPTERS = [
  rankingChapter,
  setupChapter,
  gridChapter,
  armsChapter,
  differencesChapter,
  stepsChapter,
  rowsChapter,
  roundsChapter,
  tradeOffsChapter,
  leversChapter,
  questionsChapter,
];

/** The text of the `report.html` of a comparison or a sweep. */
export function studyPage(view: StudyView): string {
  const chapters = view.summary.questions > 0 ? CHAPTERS : [setupChapter];
  return documentOf(
    openingOf(view),
    chapters.map((chapterOf) => chapterOf(view)),
  );
}
