import { counted, figure, prose, whole } from "../report/wording.ts";
import { type Standing, winnerOf } from "./statistics/ranking.ts";
import type { StudySummary } from "./summary.ts";
import { armLabels, verdictOn, whatWouldSettle } from "./wording.ts";

/** What the terminal and the page both lead with. */
export interface StudyVerdict {
  headline: string;
  finding: string;
}

const listed = (items: Iterable<string>): string => new Intl.ListFormat("en-GB").format(items);

/** How far an arm was behind the best, and how surely. */
function marginOver({ logLoss, seedsBehind }: Standing, rival: string, seeds: number): string {
  const { estimate, low, high } = logLoss;
  if (verdictOn("logLoss", logLoss) === "the same") return `${rival} had the same on every question.`;
  const interval =
    low === null ? "too few questions for an interval" : `95% interval ${figure(low)} to ${figure(high)}`;
  const bySeed = seeds > 1 ? `, and behind in ${whole(seedsBehind)} of ${counted(seeds, "seed")}` : "";
  return `${rival} was ${figure(estimate)} bits behind (${interval})${bySeed}.`;
}

export function studyVerdict(summary: StudySummary, ranking: readonly Standing[]): StudyVerdict {
  if (ranking.length === 0) {
    return { headline: "Nothing to compare yet", finding: "No question has been graded in every arm." };
  }
  const labels = armLabels(summary);
  const named = ({ arm }: Standing): string => `“${labels[arm]}”`;
  const [best, ...others] = ranking;
  const [runnerUp] = others;
  const unbeaten = others.filter(({ logLoss }) => !logLoss.detected);
  const [nearest] = unbeaten;
  const moreAccurate = others.find(({ accuracy }) => verdictOn("accuracy", accuracy) === "better");
  const hasMany = others.length > 1;

  function headline(): string {
    if (winnerOf(ranking) !== undefined) {
      return `${named(best)} beat ${hasMany ? "every other arm" : named(runnerUp)}${summary.seeds === 1 ? ", on one seed" : ""}`;
    }
    const rivals = unbeaten.length > 2 ? [counted(unbeaten.length, "other arm")] : unbeaten.map(named);
    return `No clear winner ${unbeaten.length === 1 ? "between" : "among"} ${listed([named(best), ...rivals])}`;
  }

  const beaten = others.length - unbeaten.length;
  const finding = prose(
    `${named(best)} had the ${hasMany ? "lowest" : "lower"} log-loss, ${figure(summary.arms[best.arm].means.logLoss)} bits.`,
    marginOver(runnerUp, hasMany ? `The runner-up, ${named(runnerUp)},` : named(runnerUp), summary.seeds),
    nearest && nearest !== runnerUp && marginOver(nearest, named(nearest), summary.seeds),
    // The size that one seed suggests leaves out both the luck of seeds and what questions share.
    nearest && !summary.axes && summary.seeds > 1 && whatWouldSettle(nearest.logLoss),
    nearest && beaten > 0 && `${named(best)} did beat ${whole(beaten)} of the ${whole(others.length)} others.`,
    moreAccurate && `But ${named(moreAccurate)} was more accurate, by ${figure(moreAccurate.accuracy.estimate)}.`,
  );
  return { headline: headline(), finding };
}

/** Which of a sweep's settings matter. */
export function dependenceOf({ sensitivities = [], jumps = [] }: StudySummary): string {
  const keys = new Set(sensitivities.filter(({ difference }) => difference.logLoss.detected).map(({ key }) => key));
  return prose(
    keys.size > 0
      ? `Log-loss depends on ${listed(keys)}.`
      : "No single step of a setting made a detectable difference to log-loss.",
    jumps.length > 0 && `The sweep found ${counted(jumps.length, "jump")}.`,
  );
}

/** What a reader must know before trusting the verdict. */
export function caveatsOf({ finished, seeds, questions, asked }: StudySummary): string {
  return prose(
    !finished && "It is unfinished: only the seeds that every arm has finished count.",
    seeds > 0 &&
      questions < asked &&
      `Of ${counted(asked, "question")}, only those that were graded in every run count.`,
    seeds === 1 &&
      "With one seed, intervals cover the questions alone: another seed could give another result. Use --seeds 3 or more.",
    seeds === 2 && "Two seeds make the intervals wide.",
  );
}
