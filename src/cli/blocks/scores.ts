import type { Score } from "../../belief/scores.ts";
import type { Summary } from "../../report/summary.ts";
import { figure, table } from "../text.ts";

function row(name: string, { logLoss, brier, ece, accuracy }: Score): string[] {
  return [name, ...[logLoss, brier, ece, accuracy].map((value) => figure(value))];
}

export function scoresBlock({ collective, baselines }: Summary): string {
  return table(
    ["", "log-loss", "Brier", "ECE", "accuracy"],
    [
      row("collective", collective),
      row("mean", baselines.mean),
      row("vote", baselines.vote),
      row(`best agent (${baselines.bestAgent.id ?? "none"})`, baselines.bestAgent),
      row("calibrated leader", baselines.calibratedLeader),
    ],
  );
}
