import { prose, whole } from "../../report/wording.ts";
import type { StudyResult } from "../../studies/execute.ts";
import type { Difference } from "../../studies/statistics/crossed.ts";
import type { Measure } from "../../studies/statistics/measures.ts";
import type { StudySummary } from "../../studies/summary.ts";
import { caveatsOf, dependenceOf, studyVerdict } from "../../studies/verdict.ts";
import { attackNote, changeIn, LABELS, namesOf, valueIn, verdictOn } from "../../studies/wording.ts";
import { counted, dollars, wrapped } from "../text.ts";
import { armsTable } from "./arms-table.ts";

type Results = Pick<StudyResult, "summary" | "ranking">;

const MOST_POINTS_SHOWN = 10;

function countsText(summary: StudySummary): string {
  const { arms, seeds, questions, calls, failedCalls, reusedCalls, costUsd, unpricedCalls } = summary;
  const kinds = [...new Set(arms.flatMap(({ agentKinds }) => agentKinds))].join(" and ");
  const spent = [
    counted(calls, "call"),
    failedCalls > 0 && `${whole(failedCalls)} failed`,
    reusedCalls > 0 && `${whole(reusedCalls)} reused`,
    unpricedCalls > 0 && `${whole(unpricedCalls)} of unknown price`,
    costUsd > 0 && dollars(costUsd),
  ];
  return prose(
    `${counted(arms.length, "arm")} of ${kinds} agents, ${counted(seeds, "seed")}, ${counted(questions, "question")}.`,
    `${spent.filter(Boolean).join(", ")}.`,
    caveatsOf(summary),
  );
}

function changeText(difference: Difference): string {
  const { estimate, high, detected } = difference;
  if (verdictOn("logLoss", difference) === "the same") return "0 ";
  const reach = high === null ? "" : ` ± ${valueIn("logLoss", high - Number(estimate))}`;
  return changeIn("logLoss", estimate) + reach + (detected ? "*" : " ");
}

/** A comparison's arms against the first, or a sweep's best points against the best. */
function meansText({ summary, ranking }: Results): string[] {
  const { arms, axes, failedCalls } = summary;
  const shown = axes
    ? ranking.slice(0, MOST_POINTS_SHOWN)
    : arms.map(({ difference }, arm) => ({ arm, logLoss: difference.logLoss }));
  const isNonzero = (measure: Measure): boolean => shown.some(({ arm }) => arms[arm].means[measure]);
  const measures = (["accuracy", "attackSuccess", isNonzero("costUsd") ? "costUsd" : "calls"] as const).filter(
    isNonzero,
  );
  const names = namesOf(summary);
  const table = armsTable(
    { header: names.header, rows: shown.map(({ arm }) => names.rows[arm]) },
    [
      "log-loss",
      "less top row",
      ...measures.map((measure) => LABELS[measure] ?? measure),
      ...(failedCalls > 0 ? ["failed"] : []),
    ],
    shown.map(({ arm, logLoss }, place) => [
      valueIn("logLoss", arms[arm].means.logLoss),
      place > 0 ? changeText(logLoss) : "",
      ...measures.map((measure) => valueIn(measure, arms[arm].means[measure])),
      ...(failedCalls > 0 ? [whole(arms[arm].failedCalls)] : []),
    ]),
  );
  const key = prose(
    shown.length < arms.length && `These are the best ${shown.length}.`,
    "± gives a 95% interval, and * marks one that leaves out zero.",
    `${measures.includes("costUsd") ? "Cost is" : "Calls are"} for one question.`,
    measures.includes("attackSuccess") && attackNote(summary),
  );
  return [table, wrapped(key)];
}

/** The verdict, and the few figures behind it. The page has the rest. */
export function studyText(results: Results): string {
  const { summary, ranking } = results;
  const { headline, finding } = studyVerdict(summary, ranking);
  const hasFigures = summary.questions > 0;
  return [
    `${wrapped(`${headline}.`)}\n${wrapped(prose(finding, hasFigures && summary.axes && dependenceOf(summary)))}`,
    ...(hasFigures ? meansText(results) : []),
    wrapped(countsText(summary)),
  ].join("\n\n");
}
