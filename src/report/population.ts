import { quantileSorted } from "simple-statistics";
import { range, ratio, sum } from "../base/numbers.ts";
import type { Census } from "../evolution/diversity.ts";
import type { Section } from "./section.ts";

/** The population after `at` questions. */
export interface Moment extends Census {
  at: number;
  /** The lowest rating, the three quartiles and the highest. */
  ratings: number[];
}

export interface PopulationHistory {
  /** Up to 128 moments of the main phase, evenly spaced. */
  history: Moment[];
  /** The fewest and the most agents that were alive for a question. */
  populationRange: { least: number; most: number } | null;
  ratings: {
    /** The share of ratings in each tenth of [0, 1], over the last quarter of the history. */
    distribution: number[];
    /** The largest gap between its cumulative form and that of the quarter before. Null in a short run. */
    drift: number | null;
    settled: boolean | null;
  };
}

const MOST_MOMENTS = 128;
const BINS = 10;
/** Ratings have settled when less than this share of them has moved across any one level. */
const SETTLED_DRIFT = 0.1;
/** With fewer moments, a quarter of the history says nothing of a distribution. */
const LEAST_MOMENTS = 8;

/** A moment, and how many ratings fell in each bin since the moment before. */
interface Stretch {
  moment: Moment;
  counts: number[];
}

function distributionOf(stretches: readonly Stretch[]): number[] {
  const totals = range(BINS).map((bin) => sum(stretches.map(({ counts }) => counts[bin])));
  return totals.map((count) => ratio(count, sum(totals)) ?? 0);
}

function ratingsOf(stretches: readonly Stretch[]): PopulationHistory["ratings"] {
  const quarter = Math.ceil(stretches.length / 4);
  const distribution = distributionOf(stretches.slice(-quarter));
  if (stretches.length < LEAST_MOMENTS) return { distribution, drift: null, settled: null };
  const before = distributionOf(stretches.slice(-2 * quarter, -quarter));
  const gaps = range(BINS).map((bin) => Math.abs(sum(distribution.slice(bin)) - sum(before.slice(bin))));
  const drift = Math.max(...gaps);
  return { distribution, drift, settled: drift < SETTLED_DRIFT };
}

/** Halves the number of stretches, by joining each pair. */
function joined(stretches: readonly Stretch[]): Stretch[] {
  return range(stretches.length / 2).map((pair) => {
    const [first, { moment, counts }] = stretches.slice(2 * pair, 2 * pair + 2);
    return { moment, counts: counts.map((count, bin) => count + first.counts[bin]) };
  });
}

export function populationSection(): Section<PopulationHistory> {
  let stretches: Stretch[] = [];
  let counts = new Array<number>(BINS).fill(0);
  let latest: readonly number[] = [];
  let [at, censuses, stride, least, most] = [0, 0, 1, Infinity, 0];
  return {
    question() {
      at += 1;
    },
    event(event, phase) {
      if (phase !== "main") return;
      if (event.type === "ratings") {
        latest = event.ratings;
        least = Math.min(least, latest.length);
        most = Math.max(most, latest.length);
        for (const rating of latest) counts[Math.min(BINS - 1, Math.floor(rating * BINS))] += 1;
      }
      if (event.type !== "census" || ++censuses % stride !== 0) return;
      const { population, familyEntropy, calibrationEntropy, informationGain } = event;
      const sorted = latest.toSorted((a, b) => a - b);
      const ratings = [0, 0.25, 0.5, 0.75, 1].map((share) => quantileSorted(sorted, share));
      stretches.push({
        moment: { at, population, ratings, familyEntropy, calibrationEntropy, informationGain },
        counts,
      });
      counts = new Array<number>(BINS).fill(0);
      if (stretches.length === MOST_MOMENTS) [stretches, stride] = [joined(stretches), 2 * stride];
    },
    finish: () => ({
      history: stretches.map(({ moment }) => moment),
      populationRange: most > 0 ? { least, most } : null,
      ratings: ratingsOf(stretches),
    }),
  };
}
