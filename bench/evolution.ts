// The longer simulations behind docs/results.md. Every figure is from simulated agents.
// Usage: npx tsx bench/evolution.ts word|alike|holdout|sharpness|cheats|long [SEEDS] [KEY=VALUE]...
//        npx tsx bench/evolution.ts order SEEDS PANEL...
import { max, mean, min, sampleRankCorrelation } from "simple-statistics";
import { range } from "../src/base/numbers.ts";
import type { SwarmSettings } from "../src/index.ts";
import type { EvolutionSummary } from "../src/report/evolution.ts";
import { merged, parseAssignment, readSettings } from "../src/runtime/swarm-file.ts";
import { loadTask } from "../src/tasks/load.ts";
import {
  foundersOf,
  intervalsOverlap,
  shareWithWord,
  sharpnessOf,
  simulate,
  simulateWord,
} from "../src/testing/evolution.ts";
import { scoresOf } from "./in-memory.ts";
import { check } from "./measure.ts";

const [study = "holdout", seedCount = "10", ...assignments] = process.argv.slice(2);

type Measures = Record<string, (evolution: EvolutionSummary & { calls: number }) => number>;

const seeds = range(Number(seedCount)).map((index) => index + 101);

/** Prints each measure's mean over the seeds, and its range. Returns the means. */
async function arm(
  name: string,
  questions: number,
  settings: SwarmSettings,
  measures: Measures,
  play = simulate,
): Promise<number[]> {
  const results: number[][] = [];
  for (const seed of seeds) {
    const evolution = await play(questions, assignments.map(parseAssignment).reduce(merged, { ...settings, seed }));
    results.push(Object.values(measures).map((measure) => measure(evolution)));
  }
  console.log(name);
  for (const [column, label] of Object.keys(measures).entries()) {
    const [middle, low, high] = [mean, min, max].map((of) => of(results.map((row) => row[column])).toFixed(2));
    console.log(`  ${label.padEnd(32)}${middle.padStart(8)}  (${low} to ${high})`);
  }
  return results[0].map((_, column) => mean(results.map((row) => row[column])));
}

const size: Measures = {
  births: ({ births }) => births,
  "fewest alive": ({ populationRange }) => Number(populationRange?.least),
  "most alive": ({ populationRange }) => Number(populationRange?.most),
};

const studies: Record<string, () => Promise<void>> = {
  async word() {
    for (const [points, target] of [
      [0, 0],
      [5, 70],
      [15, 90],
    ]) {
      for (const rounds of [1, 2]) {
        const measures: Measures = {
          "survivors with the word, %": (evolution) => 100 * shareWithWord(evolution),
          "calls, over evolution=off": ({ calls }) => calls / (500 * 6 * rounds),
          "children tried": ({ trials }) => trials.children.length,
          ...size,
        };
        const play = (questions: number, settings: SwarmSettings) => simulateWord(questions, points, settings);
        const [share, calls] = await arm(
          `A word worth ${points} points, rounds=${rounds}`,
          500,
          { rounds },
          measures,
          play,
        );
        if (target > 0) check("survivors with the word, %", share, { atLeast: target });
        check("calls, over evolution=off", calls, { atMost: 1.25 });
      }
    }
  },

  async alike() {
    for (const evolution of ["off", "on"] as const) {
      const settings = { agents: foundersOf("own:informed", 8), evolution, pool: "mean" } as const;
      const measures: Measures = { "all intervals overlap": (run) => Number(intervalsOverlap(run)), ...size };
      const [share] = await arm(`Eight identical agents, evolution=${evolution}`, 500, settings, measures);
      check("runs in which they overlap", share, { atLeast: 0.95 });
    }
  },

  async order() {
    for (const panel of assignments) {
      const { rows } = await loadTask(panel, readSettings(undefined, {}));
      const correlations: number[] = [];
      for (const seed of seeds) {
        const { agents } = await scoresOf(rows, { pool: "mean", seed });
        const { lineage }: EvolutionSummary = await simulate(rows, { pool: "mean", seed });
        const losses = lineage.map(({ id }) => -Number(agents.find((agent) => agent.id === id)?.calibrated.logLoss));
        correlations.push(
          sampleRankCorrelation(
            lineage.map(({ rating }) => rating),
            losses,
          ),
        );
      }
      check(`${panel}: Spearman of ratings and calibrated losses, at its lowest`, min(correlations), { atLeast: 0.9 });
    }
  },

  async holdout() {
    for (const evolution of ["on", "random", "paper"] as const) {
      await arm(
        `evolution=${evolution}`,
        1000,
        { models: ["sim:noisy"], agents: 12, holdout: 0.3, evolution },
        {
          ...size,
          "founders, bits": ({ holdout }) => Number(holdout?.founders.logLoss),
          "evolved, bits": ({ holdout }) => Number(holdout?.evolved.logLoss),
          "gain, %": ({ holdout }) =>
            (-100 * Number(holdout?.difference.logLoss.estimate)) / Number(holdout?.founders.logLoss),
        },
      );
    }
  },

  async sharpness() {
    const agents = foundersOf("own:informed", 16, { skill: 1, sharpness: 1 });
    for (const evolution of ["on", "paper"] as const) {
      const settings = { agents, evolution, calibration: "off", pool: "mean" } as const;
      await arm(`evolution=${evolution}`, 4000, settings, { ...size, sharpness: sharpnessOf });
    }
  },

  async cheats() {
    for (const cheat of ["own:copier", "own:liar"]) {
      const agents = [{ id: "cheat", model: cheat }, ...foundersOf("own:informed", 8)];
      for (const evolution of ["on", "paper"] as const) {
        await arm(
          `${cheat}, evolution=${evolution}`,
          300,
          { agents, evolution, rounds: 2, pool: "mean" },
          {
            "its last rating": ({ lineage }) => lineage[0].rating,
            "its descendants": ({ lineage }) => lineage.filter(({ founder }) => founder === "cheat").length - 1,
          },
        );
      }
    }
  },

  async long() {
    const measures: Measures = {
      ...size,
      "births in the last tenth": ({ lineage }) => lineage.filter(({ born }) => Number(born?.at) > 9000).length,
      "family entropy, bits": ({ history }) => mean(history.map(({ familyEntropy }) => familyEntropy)),
      "calibration entropy, bits": ({ history }) => mean(history.map(({ calibrationEntropy }) => calibrationEntropy)),
      "drift of the ratings": ({ ratings }) => Number(ratings.drift),
    };
    for (const model of ["sim:noisy", "own:informed"]) {
      for (const selection of [{}, { diversity: 0 }]) {
        const name = `${model}, ${selection.diversity === 0 ? "without" : "with"} entropy regularisation`;
        await arm(name, 10_000, { models: [model], agents: 12, pool: "mean", selection }, measures);
      }
    }
  },
};

await studies[study]();
