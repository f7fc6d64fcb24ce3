import type { Score } from "../../belief/scores.ts";
import type { Interval } from "../../report/intervals.ts";
import type { Summary } from "../../report/summary.ts";
import { signed } from "../../report/wording.ts";
import { figure, table, wrapped } from "../text.ts";

function row(name: string, { logLoss, brier, ece, accuracy }: Score, difference?: Interval): string[] {
  const { estimate = null, high = null } = difference ?? {};
  const gap = estimate === null || high === null ? "" : `${signed(estimate)} ± ${figure(high - estimate)}`;
  return [name, ...[logLoss, brier, ece, accuracy].map((value) => figure(value)), gap];
}

function notes({ everyoneAsked, baselines: { bestAgent }, independence, rounds }: Summary): string {
  const { errorCorrelation, agents, effectiveAgents } = independence;
  const sentences = [
    "Log-loss is in bits. The gap is the collective's less the row's, with its 95% interval.",
    !everyoneAsked && "Baselines that need every agent's belief are unavailable, as some were not asked.",
    bestAgent.id !== undefined &&
      `The best agent, in hindsight, is ${bestAgent.id}${bestAgent.inherits ? " with its ancestors" : ""}.`,
    effectiveAgents !== null &&
      `Errors correlate at ${figure(errorCorrelation, 2)}, so ${figure(agents, 0)} agents are worth ` +
        `${figure(effectiveAgents, 1)} independent ones.`,
    rounds.length > 1 && `The mean's log-loss by round: ${rounds.map(({ logLoss }) => figure(logLoss)).join(", ")}.`,
  ];
  return wrapped(sentences.filter(Boolean).join(" "));
}

export function scoresBlock(summary: Summary): string | undefined {
  const { graded, collective, baselines, differences, verdict } = summary;
  if (graded === 0) return undefined;
  const scores = table(
    ["", "log-loss", "Brier", "ECE", "accuracy", "gap"],
    [
      row("collective", collective),
      row("mean", baselines.mean, differences.mean.logLoss),
      row("vote", baselines.vote, differences.vote.logLoss),
      row("best agent", baselines.bestAgent, differences.bestAgent.logLoss),
      row("calibrated leader", baselines.calibratedLeader, differences.calibratedLeader.logLoss),
    ],
  );
  return [scores, notes(summary), wrapped(verdict.sentence)].join("\n\n");
}
