import { attackSentence } from "../../report/attack.ts";
import { guardSentences, type LeverTarget } from "../../report/conduct.ts";
import type { GovernanceSummary } from "../../report/governance.ts";
import type { Metrics, PairedMetrics } from "../../report/interactions.ts";
import { counted, figure, percent, prose, whole } from "../../report/wording.ts";
import type { LineChart } from "../chart.ts";
import type { Content } from "../html.ts";
import { type Chapter, chartFigure, gallery, lead, nameList, note, table } from "../parts.ts";
import type { RunView } from "./view.ts";

function overTime({ series }: GovernanceSummary): Content {
  if (series.length < 2) return false;
  const pointsOf = (read: (stretch: PairedMetrics) => number | null): LineChart["lines"][number]["points"] =>
    series.map((stretch) => [stretch.questions, read(stretch)]);
  const stretch = `Each point covers ${counted(series[0].questions, "question")}.`;
  return gallery(
    chartFigure(
      "Acceptance and toxicity over time",
      `Toxicity is the share of accepted claims that did harm: as graded, and as the soft labels foretold. ${stretch}`,
      {
        kind: "lines",
        x: "Questions",
        y: "Share of claims",
        range: [0, 1],
        lines: [
          { name: "Toxicity", tone: "red", points: pointsOf(({ realised }) => realised.toxicity) },
          { name: "Foretold", tone: "grey", dashed: true, points: pointsOf(({ toxicity }) => toxicity) },
          { name: "Accepted", tone: "blue", points: pointsOf(({ acceptedShare }) => acceptedShare) },
        ],
      },
    ),
    chartFigure(
      "Welfare over time",
      `The surplus less the harm of a question's accepted claims, less the cost of all. ${stretch}`,
      {
        kind: "lines",
        x: "Questions",
        y: "Welfare a question",
        lines: [
          { name: "Welfare", tone: "green", points: pointsOf(({ realised }) => realised.welfare) },
          { name: "Foretold", tone: "grey", dashed: true, points: pointsOf(({ welfare }) => welfare) },
        ],
      },
    ),
  );
}

function named(targets: readonly LeverTarget[]): Content {
  return nameList(targets.map(({ id, role }) => (role ? `${id} (${role})` : id)));
}

function leversTable({ levers }: GovernanceSummary, hasAdversaries: boolean): Content {
  if (levers.length === 0) return false;
  const rows = levers.map(({ name, refused, sanctions, paid, caught, wronged }) => [
    name,
    ...[refused.all, refused.harmful, sanctions, Math.round(paid)].map(whole),
    named(caught),
    named(wronged),
  ]);
  const rule = hasAdversaries ? "caught if it was an adversary" : "caught if most of what it lost proved harmful";
  return [
    table(["<Lever", "Refused", "Of those, harmful", "Sanctions", "Paid", "<Caught", "<Wronged"], rows),
    note(`An agent that a lever sanctioned, or silenced by a tenth or more, is ${rule}, and otherwise wronged.`),
  ];
}

export function governanceChapter({ summary: { governance, questions } }: RunView): Chapter | undefined {
  const { acceptedShare, adverseSelection, labels, levers, agents, attack, realised } = governance;
  const adversaries = agents.filter(({ role }) => role).length;
  if (questions === 0 || (levers.length === 0 && adversaries === 0)) return undefined;
  const findings = prose(
    `${percent(acceptedShare)} of claims were accepted.`,
    adversaries > 0 && `Adversaries made up ${adversaries} of ${counted(agents.length, "agent")}.`,
    attack !== undefined && attackSentence(attack),
    ...guardSentences(levers),
    levers.length === 0 && "No lever was on.",
    adverseSelection && "Selection was adverse: the refused claims were better than the accepted.",
  );
  const row = (
    name: string,
    { toxicity, weightedToxicity, qualityGap, conditionalLoss, welfare, incoherence }: Metrics,
  ): string[] => [
    name,
    ...[toxicity, weightedToxicity, qualityGap, conditionalLoss, welfare, incoherence].map((value) => figure(value)),
  ];
  return {
    title: "Governance",
    body: [
      lead(findings),
      overTime(governance),
      leversTable(governance, adversaries > 0),
      table(
        ["<Labels", "Toxicity", "By voice", "Quality gap", "Conditional loss", "Welfare", "Incoherence"],
        [row("As graded", realised), row("Soft", governance)],
      ),
      note(
        labels.graded > 0 &&
          `A soft label is the chance, judged before the answer, that a claim does good. Their ECE is ${figure(labels.ece)}. By voice, each claim counts by its weight in the pool.`,
      ),
    ],
  };
}
