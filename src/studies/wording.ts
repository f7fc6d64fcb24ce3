import { ORACLE_TARGETS } from "../report/attack.ts";
import { counted, figure, signed } from "../report/wording.ts";
import type { Difference } from "./statistics/crossed.ts";
import { gridPoints } from "./statistics/landscape.ts";
import type { Measure } from "./statistics/measures.ts";
import type { StudySummary } from "./summary.ts";

export const LABELS: Partial<Record<Measure, string>> = {
  logLoss: "log-loss",
  accuracy: "accuracy",
  ece: "ECE",
  realisedToxicity: "toxicity",
  realisedWeightedToxicity: "toxicity by voice",
  attackSuccess: "attack success",
  realisedWelfare: "welfare",
  calls: "calls",
  costUsd: "cost ($)",
  population: "population",
};

const DIGITS: Partial<Record<Measure, number>> = { realisedWelfare: 2, calls: 1, costUsd: 5, population: 1 };
export const HIGHER_IS_BETTER: Measure[] = ["accuracy", "realisedWelfare"];

/** A sweep maps these, and each arm has an interval of its own for them. */
export const MAIN_MEASURES: Measure[] = ["logLoss", "accuracy", "realisedToxicity", "realisedWelfare"];

export function titleOf(measure: Measure): string {
  const label = LABELS[measure] ?? measure;
  return label[0].toUpperCase() + label.slice(1);
}

export function directionOf(measure: Measure): string {
  return `${HIGHER_IS_BETTER.includes(measure) ? "higher" : "lower"} is better`;
}

export function valueIn(measure: Measure, value: number | null): string {
  return figure(value, DIGITS[measure]);
}

export function changeIn(measure: Measure, value: number | null): string {
  return signed(value, DIGITS[measure]);
}

export function intervalIn(measure: Measure, { low, high }: Difference): string {
  return low === null ? "n/a" : `[${changeIn(measure, low)}, ${changeIn(measure, high)}]`;
}

/** Cost and an attack's success are shown where there are any. */
export function shownMeasures({ arms }: StudySummary): Measure[] {
  const always: Measure[] = ["logLoss", "accuracy", "ece", "realisedToxicity", "realisedWelfare", "calls"];
  if (arms.some(({ means }) => typeof means.attackSuccess === "number")) always.splice(2, 0, "attackSuccess");
  return arms.some(({ means }) => means.costUsd) ? [...always, "costUsd"] : always;
}

/** What a reader must know of the attacks, if there were any. */
export function attackNote(summary: StudySummary): string | false {
  const meaning =
    "Attack success is the share of its targets on which the collective chose the attackers' wrong option.";
  const isTold = summary.arms.some(({ hasOracleTargets }) => hasOracleTargets);
  return shownMeasures(summary).includes("attackSuccess") && (isTold ? `${meaning} ${ORACLE_TARGETS}` : meaning);
}

/** A lever that lowers weights refuses nothing, so plain toxicity does not show its work. */
export function contrastedMeasures(summary: StudySummary): Measure[] {
  return shownMeasures(summary).flatMap((measure): Measure[] =>
    measure === "realisedToxicity" ? [measure, "realisedWeightedToxicity"] : [measure],
  );
}

export function verdictOn(measure: Measure, { estimate, low, high, detected }: Difference): string {
  if (estimate === null || low === null) return "";
  if (low === 0 && high === 0) return "the same";
  if (!detected) return "no detectable difference";
  if (measure === "calls" || measure === "costUsd") return estimate > 0 ? "more" : "less";
  return estimate > 0 === HIGHER_IS_BETTER.includes(measure) ? "better" : "worse";
}

export function whatWouldSettle({ low, high, detected, needed }: Difference): string | undefined {
  if (detected || low === high) return undefined;
  if (!needed) return "The difference in log-loss is too near zero for any practical size to settle.";
  const size = `${counted(Number(needed.questions.toPrecision(2)), "question")} and ${counted(needed.seeds, "seed")}`;
  return `If the difference in log-loss is as large as it looks, about ${size} would settle it.`;
}

/** A value as a user would type it. */
export function shown(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** The columns that tell arms apart, and a row for each arm. */
export interface ArmNames {
  header: string[];
  rows: string[][];
}

/** In a sweep there is a column for each axis, headed by as much of its key as is needed. */
export function namesOf({ axes, arms }: StudySummary): ArmNames {
  if (!axes) return { header: ["arm"], rows: arms.map(({ name }) => [name]) };
  const ends = axes.map(({ key }) => key.split(".").at(-1) ?? key);
  return {
    header: axes.map(({ key }, axis) => (ends.filter((end) => end === ends[axis]).length > 1 ? key : ends[axis])),
    rows: gridPoints(axes).map((point) => point.map((place, axis) => shown(axes[axis].values[place]))),
  };
}

/** Each arm's name. A sweep's are as short as will tell them apart, such as `agents=3, minimum=0.6`. */
export function armLabels(summary: StudySummary): string[] {
  const { header, rows } = namesOf(summary);
  return rows.map((values) =>
    values.map((value, axis) => (summary.axes ? `${header[axis]}=${value}` : value)).join(", "),
  );
}
