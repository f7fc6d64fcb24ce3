import { sum } from "../../base/numbers.ts";
import { type Robustness, trialsSentence } from "../../report/evolution.ts";
import type { Summary } from "../../report/summary.ts";
import { counted, figure } from "../text.ts";
import { paragraph } from "./layout.ts";

function robustnessSentence(generations: readonly Robustness[]): string {
  function percent(kind: "reordered" | "perturbed"): string {
    const probes = sum(generations.map((generation) => generation[kind].probes));
    const flips = sum(generations.map((generation) => generation[kind].probes * (generation[kind].flipRate ?? 0)));
    return probes > 0 ? `${Math.round((100 * flips) / probes)}% of ${probes}` : "n/a";
  }
  return `Beliefs that flipped: ${percent("reordered")} reordered, ${percent("perturbed")} perturbed.`;
}

/** Empty where no agent was tried, born, retired or probed. */
export function agentsBlock({ evolution }: Summary): string {
  const { births, deaths, population, lineage, trials, robustness } = evolution;
  const rejected = new Set([...lineage, ...trials.children].filter(({ rejected }) => rejected).map(({ id }) => id));
  return paragraph(
    births + deaths > 0 && `${counted(births, "birth")}, ${counted(deaths, "death")}, ${population} alive.`,
    trialsSentence(trials),
    rejected.size > 0 && `${counted(rejected.size, "rewritten prior")} rejected, and recombined instead.`,
    robustness.length > 0 && robustnessSentence(robustness),
  );
}

export function holdoutBlock({ evolution: { holdout } }: Summary): string | undefined {
  if (!holdout) return undefined;
  const { verdict, questions, founders, evolved } = holdout;
  return paragraph(
    verdict.sentence,
    `On ${counted(questions, "held-out question")}, the founders' log-loss was ${figure(founders.logLoss)}, ` +
      `and the evolved agents' ${figure(evolved.logLoss)}.`,
  );
}
