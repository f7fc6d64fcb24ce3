import { gradingNote } from "../../report/counts.ts";
import { readSection } from "../../report/read.ts";
import { combined, type LateAnswers } from "../../report/section.ts";
import { counted, figure, headlined, prose, unansweredNote, whole, wouldHaveCost } from "../../report/wording.ts";
import { agentTalliesSection } from "../agent-tallies.ts";
import { archiveSection } from "../archive.ts";
import { documentOf, taskName } from "../document.ts";
import { costText, type Opening } from "../parts.ts";
import { tracesSection } from "../traces.ts";
import { agentsChapter } from "./agents.ts";
import { calibrationChapter } from "./calibration.ts";
import { discussionChapter } from "./discussion.ts";
import { frontChapter } from "./front.ts";
import { governanceChapter } from "./governance.ts";
import { questionsChapter, recordChapter, topicsChapter } from "./record.ts";
import { scoresChapter } from "./scores.ts";
import type { RunView } from "./view.ts";

export interface RunPageParts extends Pick<RunView, "manifest" | "summary" | "kinds" | "hasText"> {
  lateAnswers?: LateAnswers;
  /** For the questions' details, in characters. */
  room?: number;
}

function verdictOf({ summary: { verdict, graded, questions, calls, collective } }: RunView): [string, string] {
  if (graded === 0) return ["Nothing is graded yet", questions > 0 ? "No question that was asked has an answer." : ""];
  if (verdict.result === "unknown") {
    const headline = `${figure(collective.logLoss)} bits of log-loss, at ${figure(calls / questions, 1)} calls a question`;
    return [headline, verdict.sentence];
  }
  return headlined(verdict.sentence);
}

function openingOf(view: RunView): Opening {
  const { manifest, summary, kinds, hasLateAnswers } = view;
  const { questions, graded, skippedRows, calls, failedCalls, evolution } = summary;
  const [headline, finding] = verdictOf(view);
  const adversaries = Object.keys(manifest.cast ?? {}).length;
  return {
    form: "Run",
    task: taskName(manifest),
    kinds,
    headline,
    finding,
    facts: {
      Questions: whole(questions),
      Agents: whole(manifest.founders.length) + (evolution.births > 0 ? `, then ${whole(evolution.population)}` : ""),
      "Added adversaries": adversaries > 0 && whole(adversaries),
      Rounds: manifest.settings.rounds,
      Calls: whole(calls),
      "Failed replies": whole(failedCalls),
      Cost: costText(summary),
      Date: manifest.createdAt.slice(0, 10),
    },
    caveats: prose(
      !summary.finished &&
        `The run is unfinished: it has answered ${whole(questions)} of ${counted(manifest.task.questions, "question")}.`,
      hasLateAnswers && "These scores take in answers that came after the run, which summary.json does not.",
      graded > 0 &&
        graded < questions &&
        `The scores leave out ${counted(questions - graded, "question")} with no answer.`,
      unansweredNote(summary),
      skippedRows > 0 && `Reading the task skipped ${counted(skippedRows, "broken row")}.`,
      gradingNote(summary),
      wouldHaveCost(summary),
    ),
  };
}

const CHAPTERS = [
  scoresChapter,
  frontChapter,
  calibrationChapter,
  discussionChapter,
  agentsChapter,
  governanceChapter,
  topicsChapter,
  questionsChapter,
  recordChapter,
];

/** The text of a run's `report.html`. It reads the ledger once. */
export async function runPage(dir: string, { lateAnswers, room, ...parts }: RunPageParts): Promise<string> {
  const { manifest, summary, hasText } = parts;
  const sections = combined({
    traces: tracesSection(summary.questions, summary.evolution.lineage.length),
    tallies: agentTalliesSection(),
    archive: archiveSection(dir, manifest, { hasText, room, lockedIn: summary.information.lockedIn.questions }),
  });
  const view = { ...parts, hasLateAnswers: !!lateAnswers, ...(await readSection(dir, sections, lateAnswers)) };
  return documentOf(
    openingOf(view),
    CHAPTERS.map((chapterOf) => chapterOf(view)),
  );
}
