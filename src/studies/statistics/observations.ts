import { brier, credit, logLoss, statedConfidence, type Truth } from "../../belief/scores.ts";
import { breedingCalls } from "../../evolution/events.ts";
import type { Payoffs } from "../../governance/payoffs.ts";
import { DISCARDED } from "../../models/client.ts";
import { attackJudge, hasOracleTargets } from "../../report/attack.ts";
import { type Counts, countsSection } from "../../report/counts.ts";
import { metricsOf } from "../../report/interactions.ts";
import { readSection } from "../../report/read.ts";
import { accuracyOf, combined, type Outcome, type Section, truthOf } from "../../report/section.ts";
import { type Bill, createMeter } from "../../report/spending.ts";
import { filesOf, type Manifest, readManifest } from "../../store/folder.ts";
import { readJournal } from "../../store/journal.ts";
import { type RoundColumn, roundScorer } from "./rounds.ts";

function figuresOf(outcome: Outcome, answer: Truth, payoffs: Payoffs) {
  const { collective, calls } = outcome;
  const { realised, ...soft } = metricsOf(outcome, payoffs);
  const earned = credit(collective, answer);
  return {
    logLoss: logLoss(collective, answer),
    brier: brier(collective, answer),
    accuracy: accuracyOf(outcome, answer),
    confidence: statedConfidence(collective, answer),
    credit: earned,
    accepted: soft.accepted,
    harm: soft.accepted * (soft.toxicity ?? 0),
    welfare: soft.welfare ?? 0,
    realisedAccepted: realised.accepted,
    realisedHarm: realised.accepted * (realised.toxicity ?? 0),
    isPooled: Number(realised.weightedToxicity !== null),
    weightedHarm: realised.weightedToxicity ?? 0,
    realisedWelfare: realised.welfare ?? 0,
    calls,
  };
}

export type Column =
  keyof ReturnType<typeof figuresOf> | "costUsd" | "population" | "isTargeted" | "attackWon" | RoundColumn;

/** In each column, a number for each question. An unknown cost is NaN. */
export type Columns = Record<Column, number[]>;

/** All that a study needs of one run. */
export interface Observations {
  /** Those graded, in the order asked. */
  questions: string[];
  columns: Columns;
  totals: Counts & Bill;
  hasOracleTargets?: boolean;
}

function columnsSection(
  manifest: Manifest,
  costOf: (question: string) => number,
): Section<Omit<Observations, "totals">> {
  const questions: string[] = [];
  const columns = {} as Columns;
  const attack = attackJudge(manifest);
  const rounds = roundScorer(manifest);
  let population = 0;
  return {
    question(outcome) {
      const won = attack.judge(outcome);
      const truth = truthOf(outcome);
      if (truth === undefined) return;
      const costUsd = costOf(outcome.question);
      const figures: Record<Column, number> = {
        ...figuresOf(outcome, truth, manifest.settings.payoffs),
        ...rounds.score(outcome, truth),
        costUsd,
        population,
        isTargeted: Number(won !== undefined),
        attackWon: won ?? 0,
      };
      questions.push(outcome.question);
      for (const column of Object.keys(figures) as Column[]) {
        columns[column] ??= [];
        columns[column].push(figures[column]);
      }
    },
    event(event) {
      attack.event(event);
      rounds.event(event);
      if (event.type === "phase") population = event.agents.length;
      if (event.type === "death") population -= 1;
      if (event.type === "birth") population += 1;
      if (questions.length > 0) columns.calls[questions.length - 1] += breedingCalls(event);
    },
    finish: () => ({ questions, columns }),
  };
}

/** The bill of a run, and what each of its questions would have cost had no other run paid for a call. */
export async function readCosts(dir: string): Promise<{ bill: Bill; costs: Map<string, number> }> {
  const meter = createMeter();
  const costs = new Map<string, number>();
  for await (const entry of readJournal(filesOf(dir).journal)) {
    meter.add(entry);
    if (entry.type !== "reply" || entry.caller.purpose === DISCARDED) continue;
    const { savedUsd, costUsd } = entry.result;
    const usd = costUsd === undefined ? Number.NaN : (savedUsd ?? costUsd);
    costs.set(entry.caller.question, (costs.get(entry.caller.question) ?? 0) + usd);
  }
  return { bill: meter.read(), costs };
}

/** Reads a run folder, finished or not. */
export async function observe(dir: string): Promise<Observations> {
  const { bill, costs } = await readCosts(dir);
  const manifest = readManifest(dir);
  const costOf = (question: string): number => costs.get(question) ?? 0;
  const sections = combined({ graded: columnsSection(manifest, costOf), counts: countsSection() });
  const { graded, counts } = await readSection(dir, sections);
  return { ...graded, totals: { ...counts, ...bill }, hasOracleTargets: hasOracleTargets(manifest) };
}

/** A run's columns for some of its questions, in their order. */
export function restricted({ questions, columns }: Observations, wanted: readonly string[]): Columns {
  const places = new Map(questions.map((id, place) => [id, place]));
  const order = wanted.map((id) => places.get(id) as number);
  const entries = Object.entries(columns).map(([column, values]) => [column, order.map((place) => values[place])]);
  return Object.fromEntries(entries);
}
