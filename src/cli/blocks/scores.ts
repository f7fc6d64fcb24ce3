import type { Score } from "../../belief/scores.ts";
import type { Summary } from "../../report/summary.ts";
import { figure, table, wrapped } from "../text.ts";

/** The verdict, and the collective beside the baselines that the run has. */
export function scoresBlock({ graded, collective, baselines, verdict }: Summary): string | undefined {
  if (graded === 0) return undefined;
  const scores: [string, Score][] = [
    ["collective", collective],
    ["calibrated leader", baselines.calibratedLeader],
    ["mean", baselines.mean],
    ["vote", baselines.vote],
  ];
  const rows = scores
    .filter(([, { logLoss }]) => logLoss !== null)
    .map(([name, { logLoss, accuracy, ece }]) => [name, figure(logLoss), figure(accuracy), figure(ece)]);
  return `${wrapped(verdict.sentence)}\n\n${table(["", "log-loss", "accuracy", "ECE"], rows)}`;
}
