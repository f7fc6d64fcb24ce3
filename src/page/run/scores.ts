import { clamp, sum } from "../../base/numbers.ts";
import type { Score } from "../../belief/scores.ts";
import type { Interval } from "../../report/intervals.ts";
import type { Baseline } from "../../report/scores.ts";
import { dollars, figure, percent, prose, STEPS, signed } from "../../report/wording.ts";
import type { LineChart, Named, ScatterChart } from "../chart.ts";
import { type Content, type Html, html } from "../html.ts";
import { type Chapter, chartFigure, gallery, note, table } from "../parts.ts";
import type { RunView } from "./view.ts";

export const COLLECTIVE: Named = { name: "Collective", tone: "blue" };

const BASELINES: (Named & { key: Baseline; meaning: string })[] = [
  {
    key: "calibratedLeader",
    name: "Calibrated leader",
    tone: "orange",
    meaning: "the best agent so far, with a learned pool of its own",
  },
  { key: "bestAgent", name: "Best agent", tone: "purple", meaning: "chosen in hindsight" },
  { key: "mean", name: "Mean", tone: "green", meaning: "of the sealed beliefs" },
  { key: "vote", name: "Vote", tone: "grey", meaning: "each agent's first choice, as shares" },
];

const SCORE_HEADINGS = ["Log-loss", "Brier", "ECE", "Accuracy"];

function scoreCells({ logLoss, brier, ece, accuracy }: Score): string[] {
  return [figure(logLoss), figure(brier), figure(ece), percent(accuracy)];
}

export function scoreTable(heading: string, rows: readonly [name: Content, score: Score][]): Html {
  return table(
    [`<${heading}`, ...SCORE_HEADINGS],
    rows.map(([name, score]) => [name, ...scoreCells(score)]),
  );
}

function baselinesOf({ summary }: RunView): typeof BASELINES {
  return BASELINES.filter(({ key }) => summary.baselines[key].logLoss !== null);
}

function tiles({ summary: { collective }, traces: { intervals } }: RunView): Html {
  const span = ({ low, high }: Interval, most: number, text: (value: number) => string): string =>
    low === null || high === null ? "" : `95%: ${text(clamp(low, 0, most))} to ${text(clamp(high, 0, most))}`;
  const entries = [
    ["Log-loss, bits", figure(collective.logLoss), span(intervals.logLoss, Infinity, figure)],
    ["Accuracy", percent(collective.accuracy), span(intervals.accuracy, 1, percent)],
    ["Brier score", figure(collective.brier), span(intervals.brier, 2, figure)],
    ["Calibration error", figure(collective.ece), "ECE, over ten bins"],
  ];
  return html`<dl class="tiles">${entries.map(
    ([name, value, detail]) => html`<div><dt>${name}</dt><dd><b>${value}</b><small>${detail}</small></dd></div>`,
  )}</dl>`;
}

/** An interval drawn in a table's cell, on the scale from `least` to `most`. It needs no script. */
function whisker({ estimate, low, high }: Interval, least: number, most: number): Content {
  if (estimate === null || low === null || high === null) return "";
  const [zero, from, at, to] = [0, low, estimate, high].map((x) =>
    percent(0.04 + (0.92 * (x - least)) / (most - least || 1)),
  );
  return html`<svg class="whisker ${high < 0 ? "good" : low > 0 ? "bad" : ""}" aria-hidden="true">
    <line class="zero" x1="${zero}" x2="${zero}" y1="0" y2="100%"/><line x1="${from}" x2="${to}" y1="50%" y2="50%"/>
    <circle cx="${at}" cy="50%" r="4"/></svg>`;
}

function baselinesTable(view: RunView): Html {
  const { collective, baselines, differences } = view.summary;
  const ends = baselinesOf(view).flatMap(({ key }) => [
    differences[key].logLoss.low ?? 0,
    differences[key].logLoss.high ?? 0,
  ]);
  const nameOf = ({ name, tone }: Named, meaning: string): Html =>
    html`<span class="named"><i style="background:var(--${tone})"></i>${name}</span> <small class="wide">${meaning}</small>`;
  const rows = baselinesOf(view).map((baseline) => {
    const gap = differences[baseline.key].logLoss;
    const [logLoss, ...others] = scoreCells(baselines[baseline.key]);
    const interval =
      gap.low !== null && html` <small class="interval">${signed(gap.low)} to ${signed(gap.high)}</small>`;
    const drawn = whisker(gap, Math.min(0, ...ends), Math.max(0, ...ends));
    return [nameOf(baseline, baseline.meaning), logLoss, html`${signed(gap.estimate)}${interval}`, drawn, ...others];
  });
  const [logLoss, ...others] = scoreCells(collective);
  const headings = ["<Belief", "Log-loss", "Gap, 95%", "", ...SCORE_HEADINGS.slice(1)];
  return html`<div class="baselines">${table(headings, [[nameOf(COLLECTIVE, "the swarm's pooled belief"), logLoss, "", "", ...others], ...rows])}</div>`;
}

function breakdownTable({ summary: { breakdown } }: RunView): Content {
  const steps = Object.entries(STEPS)
    .map(([step, meaning]) => ({ step, meaning, change: breakdown[step as keyof typeof STEPS] }))
    .filter(({ change }) => change.low !== null);
  const ends = steps.flatMap(({ change }) => [Number(change.low), Number(change.high)]);
  const rows = steps.map(({ step, meaning, change }) => [
    html`${step[0].toUpperCase() + step.slice(1)} <small class="wide">${meaning}</small>`,
    html`${signed(change.estimate)} <small class="interval">${signed(change.low)} to ${signed(change.high)}</small>`,
    whisker(change, Math.min(0, ...ends), Math.max(0, ...ends)),
  ]);
  return (
    breakdown.calibration.low !== null &&
    html`<figure><h3>Where the gain came from</h3>${table(["<Step", "Change in log-loss, 95%", ""], rows)}
      ${note("The steps lead from the leader's raw beliefs to the collective. Below zero is a gain. One model can have the first alone.")}</figure>`
  );
}

function timeline(view: RunView): Content {
  const { timeline, graded } = view.summary;
  if (timeline.length < 2) return false;
  // A mean over the first few questions swings so far that it would flatten the rest.
  const settled = timeline.filter(({ questions }) => questions >= Math.min(10, graded / 5));
  const lines: LineChart["lines"] = [{ ...COLLECTIVE, key: "collective" as const }, ...baselinesOf(view)].map(
    ({ key, name, tone }) => ({ name, tone, points: settled.map((point) => [point.questions, point[key]]) }),
  );
  return chartFigure(
    "Log-loss over time",
    "The mean so far, in the order graded. Each belief was fixed before its answer was seen, so the cost of learning is included.",
    { kind: "lines", x: "Questions graded", y: "Log-loss, bits", lines },
  );
}

function lossAgainstCost(view: RunView): Content {
  const { collective, baselines, rounds, graded, questions, costUsd } = view.summary;
  const { callsByRound, sealedTurns } = view.traces;
  const callsBy = (round: number): number => sum(callsByRound.slice(0, round)) / graded;
  const isSingle = (key: Baseline): boolean => key === "bestAgent" || key === "calibratedLeader";
  const points: ScatterChart["points"] = [
    { ...COLLECTIVE, x: callsBy(Infinity), y: Number(collective.logLoss) },
    ...baselinesOf(view).map(({ key, name, tone }) => {
      const x = isSingle(key) ? callsByRound[0] / sealedTurns : callsBy(1);
      return { name, tone, x, y: Number(baselines[key].logLoss) };
    }),
    ...rounds
      .slice(1)
      .slice(-1)
      .map(({ round, logLoss }) => ({
        name: `Mean, round ${round}`,
        tone: "green" as const,
        x: callsBy(round),
        y: Number(logLoss),
      })),
  ];
  const caption = prose(
    "The lower left is better. Calls are those spent on the questions themselves.",
    costUsd > 0 && `The whole run paid ${dollars((1000 * costUsd) / questions)} for a thousand questions.`,
  );
  return (
    points.length > 1 &&
    chartFigure("Loss against cost", caption, { kind: "scatter", x: "Calls a question", y: "Log-loss, bits", points })
  );
}

export function scoresChapter(view: RunView): Chapter | undefined {
  const { graded, everyoneAsked, baselines, freeAnswer } = view.summary;
  if (graded === 0) return undefined;
  const { id, inherits } = baselines.bestAgent;
  const hasBaselines = baselinesOf(view).length > 0;
  const remarks = prose(
    hasBaselines &&
      "The gap is the collective's log-loss less the row's, paired by question: below zero, the collective is better.",
    id !== undefined && `The best agent is ${id}${inherits ? ", with its ancestors" : ""}.`,
    freeAnswer > 0 &&
      "On an open question, Brier and ECE are those of the likeliest answer. Where no answer was right, log-loss is that of “something else”, plus 10 bits.",
    !everyoneAsked &&
      "Not every agent was asked every question, so the baselines that need all their beliefs are left out.",
  );
  return {
    title: "Scores",
    body: [
      tiles(view),
      hasBaselines && baselinesTable(view),
      note(remarks),
      breakdownTable(view),
      gallery(timeline(view), lossAgainstCost(view)),
    ],
  };
}
