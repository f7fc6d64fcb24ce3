import { entryOf } from "../../base/collections.ts";
import { mergedTally, readBins, scoreOf, type Tally } from "../../belief/scores.ts";
import { counted, figure, percent, prose, whole } from "../../report/wording.ts";
import type { AgentTally } from "../agent-tallies.ts";
import type { ReliabilityChart, Tone } from "../chart.ts";
import type { CurveChoice } from "../detail.ts";
import { type Content, html } from "../html.ts";
import { packed, packsOf } from "../pack.ts";
import { type Chapter, chartFigure, gallery, note, table } from "../parts.ts";
import { COLLECTIVE } from "./scores.ts";
import { choiceWord, type RunView, rolesOf } from "./view.ts";

function curveOf(name: string, tone: Tone, tally: Tally): CurveChoice["curves"][number] {
  const bins = readBins(tally.bins)
    .filter(({ count }) => count > 0)
    .map(({ count, stated, right }) => ({ count, stated: stated / count, observed: right / count }));
  return { name: `${name}: ECE ${figure(scoreOf(tally).ece)} on ${counted(tally.count, "belief")}`, tone, bins };
}

/** All the agents together, then each model that stands behind only some of them, and then each agent. */
function curveChoices(view: RunView): CurveChoice[] {
  const { summary, manifest, tallies } = view;
  function choiceOf(group: CurveChoice["group"], name: string, members: readonly AgentTally[]): CurveChoice {
    const merged = (kind: keyof AgentTally): Tally => members.map((member) => member[kind]).reduce(mergedTally);
    const curves = [curveOf(`${name}, raw`, "grey", merged("raw"))];
    if (manifest.settings.calibration !== "off") curves.push(curveOf("Calibrated", "orange", merged("calibrated")));
    return { group, name, curves };
  }
  const roles = rolesOf(view);
  const byModel = new Map<string, AgentTally[]>();
  for (const { id, model } of summary.evolution.lineage) {
    const tally = tallies.get(id);
    if (tally && !roles.has(id)) entryOf(byModel, model, () => []).push(tally);
  }
  const models = [...byModel].filter(([, { length }]) => length > 1 && length < tallies.size);
  return [
    ...(tallies.size > 0 ? [choiceOf(undefined, "All agents", [...tallies.values()])] : []),
    ...models.map(([model, members]) => choiceOf("model", model, members)),
    ...[...tallies].map(([id, tally]) => ({ ...choiceOf("agent", id, [tally]), role: roles.get(id) })),
  ];
}

function reliability({ summary, manifest }: RunView, choices: readonly CurveChoice[]): Content {
  const { reliability, ece } = summary.collective;
  const bins = reliability.map(({ count, confidence, frequency }) => ({
    count,
    stated: confidence,
    observed: frequency,
  }));
  const curves: ReliabilityChart["curves"] = [
    { ...COLLECTIVE, name: `${COLLECTIVE.name}: ECE ${figure(ece)}`, bins },
    ...(choices[0]?.curves ?? []),
  ];
  const caption = prose(
    "Below the diagonal is overconfident. A dot's area is its share of the curve's beliefs, and a hollow one rests on fewer than ten.",
    Object.keys(manifest.cast ?? {}).length > 0 && "“All agents” includes the adversaries, and a model does not.",
  );
  return chartFigure("Reliability", caption, {
    kind: "reliability",
    x: `Probability of the ${choiceWord(summary)}`,
    y: "How often it was right",
    curves,
  });
}

function coverage({ summary }: RunView): Content {
  const rows = summary.collective.coverage.map(({ threshold, coverage, accuracy }) => [
    threshold === 0 ? "any" : `${Number((100 * threshold).toFixed(1))}% or more`,
    whole(Math.round(coverage * summary.graded)),
    percent(coverage),
    percent(accuracy),
  ]);
  return html`<figure><h3>When to trust it</h3>${table(["<Confidence", "Questions", "Share", "Accuracy"], rows)}
    ${note(`The collective's accuracy if it answered only where it was at least this sure of its ${choiceWord(summary)}.`)}</figure>`;
}

export function calibrationChapter(view: RunView): Chapter | undefined {
  if (view.summary.graded === 0) return undefined;
  const choices = curveChoices(view);
  return {
    title: "Calibration",
    body: gallery(reliability(view, choices), coverage(view)),
    data: choices.length > 0 && packed("curves", packsOf(choices)),
  };
}
