import { range } from "../../base/numbers.ts";
import type { LineChart, Tone } from "../../page/chart.ts";
import { type Content, html } from "../../page/html.ts";
import { type Chapter, chartFigure, gallery, longTable, note } from "../../page/parts.ts";
import type { Interval } from "../../report/intervals.ts";
import { prose } from "../../report/wording.ts";
import { meanWithInterval } from "../statistics/contrasts.ts";
import type { RoundFigure } from "../statistics/rounds.ts";
import { meanCell } from "./cells.ts";
import { featuredArms, type StudyView } from "./view.ts";

const TONES: Tone[] = ["grey", "blue", "orange", "green", "purple", "red"];

const FIGURES: Record<RoundFigure, { who: string; meaning: string }> = {
  majority: {
    who: "A majority vote",
    meaning: "Every agent has one vote, adversaries too, before any pool or weight.",
  },
  honest: { who: "The average agent", meaning: "Each agent's own top answer, leaving out adversaries." },
};

export function roundsChapter(view: StudyView): Chapter | undefined {
  const { manifests, contrasts, labels } = view;
  const held = manifests.map(({ settings }) => settings.rounds);
  const rounds = range(Math.max(...held)).map((index) => index + 1);
  if (rounds.length < 2) return undefined;
  const featured = featuredArms(view);

  function accuracies(figure: RoundFigure): Interval[][] {
    return held.map((count, arm) =>
      rounds.slice(0, count).map((round) => meanWithInterval(contrasts.columnOf(arm, `${figure}${round}`), "accuracy")),
    );
  }

  function chart(figure: RoundFigure, byArm: Interval[][]): Content {
    const lines = featured.map((arm, place): LineChart["lines"][number] => {
      const means = byArm[arm].map(({ estimate }) => estimate);
      const isSealed = means.length === 1;
      const points = (isSealed ? rounds.map(() => means[0]) : means).map((mean, at): [number, number | null] => [
        at + 1,
        mean,
      ]);
      return { name: labels[arm], tone: TONES[place], dashed: isSealed, points };
    });
    const { who, meaning } = FIGURES[figure];
    const caption = prose(
      meaning,
      lines.some(({ dashed }) => dashed) && "A dashed line is an arm with no discussion.",
      new Set(lines.map(({ points }) => `${points}`)).size < lines.length && "Some arms lie on the same line.",
      featured.length < held.length && "Only the first arm, the best few and the worst are drawn.",
    );
    return chartFigure(`${who}, by round`, caption, { kind: "lines", x: "Round", y: "Accuracy", lines });
  }

  const figures = (["majority", "honest"] as const).map((figure) => ({ figure, byArm: accuracies(figure) }));
  const rows = figures.flatMap(({ figure, byArm }) =>
    byArm.map((means, arm) => [
      html`<b>${labels[arm]}</b>`,
      FIGURES[figure].who,
      ...rounds.map((round) => round <= means.length && meanCell("accuracy", means[round - 1])),
    ]),
  );
  return {
    title: "Rounds",
    body: [
      gallery(figures.map(({ figure, byArm }) => chart(figure, byArm))),
      longTable(["<Arm", "<Accuracy of", ...rounds.map((round) => `Round ${round}`)], rows),
      note("In brackets are 95% intervals. An agent that did not speak in a round counts with its last belief."),
    ],
  };
}
