import type { RunResult } from "../operations/execute.ts";
import { gradingNote } from "../report/counts.ts";
import type { Summary } from "../report/summary.ts";
import { unansweredNote, whole, wouldHaveCost } from "../report/wording.ts";
import { agentsBlock, holdoutBlock } from "./blocks/agents.ts";
import { boardBlock } from "./blocks/board.ts";
import { frontBlock } from "./blocks/front.ts";
import { governanceBlock } from "./blocks/governance.ts";
import { paragraph } from "./blocks/layout.ts";
import { scoresBlock } from "./blocks/scores.ts";
import { spendingBlock } from "./blocks/spending.ts";
import { counted, dollars } from "./text.ts";

function countsBlock(summary: Summary): string {
  const { questions, graded, skippedRows, calls, failedCalls, costUsd, unpricedCalls } = summary;
  const cost = dollars(costUsd) + (unpricedCalls > 0 ? ` and ${counted(unpricedCalls, "call")} of unknown price` : "");
  const failed = failedCalls > 0 ? ` (${whole(failedCalls)} failed)` : "";
  return paragraph(
    `${counted(questions, "question")}, ${summary.agentKinds.join(" and ")} agents, ${counted(calls, "call")}${failed}, ${cost}.`,
    wouldHaveCost(summary),
    !summary.finished && "The run is unfinished.",
    graded < questions && `Not graded, for want of an answer: ${questions - graded}.`,
    unansweredNote(summary),
    skippedRows > 0 && `${counted(skippedRows, "broken row")} skipped.`,
    gradingNote(summary),
  );
}

/** Each gives a paragraph of the closing text, or nothing where the run has nothing to show. The page has the rest. */
const blocks: ((summary: Summary) => string | undefined)[] = [
  scoresBlock,
  countsBlock,
  spendingBlock,
  boardBlock,
  agentsBlock,
  holdoutBlock,
  governanceBlock,
  frontBlock,
];

export function printRun({ dir, summary, page }: RunResult, { json }: { json?: boolean }): void {
  const paths = `Run folder: ${dir}${page ? `\nReport: ${page}` : ""}`;
  const text = (): string => [...blocks.flatMap((block) => block(summary) || []), paths].join("\n\n");
  console.log(json ? JSON.stringify(summary, null, 2) : text());
}
