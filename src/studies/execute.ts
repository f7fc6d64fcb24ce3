import { setMaxListeners } from "node:events";
import { join } from "node:path";
import PQueue from "p-queue";
import { RunStopped } from "../base/errors.ts";
import { range, sum } from "../base/numbers.ts";
import { createBatches } from "../models/batch/batches.ts";
import type { ResumeOptions } from "../operations/resume.ts";
import { resumable } from "../runtime/stopped.ts";
import { openBatchLog } from "../store/batch-log.ts";
import { filesOf, readManifest, writeJson } from "../store/folder.ts";
import { lockFolder } from "../store/lock.ts";
import type { CellRunner } from "./cell.ts";
import { runningOrder } from "./design.ts";
import { cellsOf, type StudyPlan } from "./plan.ts";
import { runnerFor, type StudyResources } from "./runners.ts";
import { matchCalls } from "./single.ts";
import type { Observations } from "./statistics/observations.ts";
import type { Standing } from "./statistics/ranking.ts";
import { type Analysis, analyseStudy, type StudySummary } from "./summary.ts";

export interface StudyProgress {
  runs: number;
  finishedRuns: number;
  /** From 0 to 1. */
  done: number;
  costUsd: number;
}

export interface StudyRunOptions extends Omit<ResumeOptions, "onEvent" | "sharedCalls" | "remote"> {
  /** Threads for recorded and simulated agents. By default, one for each core if the work is worth it. */
  threads?: number;
  onProgress?(progress: StudyProgress): void;
}

export interface StudyResult {
  dir: string;
  summary: StudySummary;
  /** The name of the arm whose log-loss was detectably below every other's, if there is one. */
  winner?: string;
  /** The arms by their log-loss, the lowest first. */
  ranking: Standing[];
  /** The path of `report.html`, where it has just been written. */
  page?: string;
}

/** Seed by seed, so that a study that stops has whole seeds to show. Returns a row of runs for each arm. */
async function runCells(
  dir: string,
  plan: StudyPlan,
  runner: CellRunner,
  interrupt?: AbortSignal,
): Promise<Observations[][]> {
  const queue = new PQueue({ concurrency: runner.size });
  const failing = new AbortController();
  const signal = AbortSignal.any([failing.signal, ...(interrupt ? [interrupt] : [])]);
  setMaxListeners(0, signal);
  const errors: unknown[] = [];
  const cells = plan.arms.map((): Promise<Observations>[] => []);
  const folderOf = (arm: number, seed: number): string => join(dir, plan.arms[arm].runs[seed]);

  async function start(arm: number, seed: number): Promise<Observations> {
    const { matches } = plan.arms[arm];
    try {
      if (matches !== undefined) {
        await cells[matches][seed];
        await matchCalls(folderOf(arm, seed), folderOf(matches, seed));
      }
      if (errors.length > 0 || signal.aborted) throw new RunStopped("Interrupted.");
      return await runner.run(folderOf(arm, seed), signal);
    } catch (error) {
      errors.push(error);
      // A spent budget or an outage stops the others by itself, once their calls in flight have settled.
      if (!(error instanceof RunStopped)) failing.abort();
      throw error;
    }
  }

  const order = runningOrder(plan.arms);
  for (const seed of range(plan.seeds)) for (const arm of order) cells[arm].push(queue.add(() => start(arm, seed)));
  await Promise.allSettled(cells.flat());
  if (errors.length > 0) throw errors[0];
  return Promise.all(cells.map((runs) => Promise.all(runs)));
}

/** Takes the study in a folder to its end, from wherever it stands. */
export async function executeStudy(
  dir: string,
  plan: StudyPlan,
  shared: StudyResources,
  options: StudyRunOptions,
): Promise<Analysis> {
  const folders = cellsOf(dir, plan);
  const { questions } = readManifest(folders[0]).task;
  const underWay = new Map<string, number>();
  let finishedRuns = 0;

  function onAnswered(cell: string, answered?: number): void {
    if (answered === undefined) underWay.delete(cell);
    else underWay.set(cell, Math.min(1, answered / questions));
    const done = (finishedRuns + sum([...underWay.values()])) / folders.length;
    options.onProgress?.({
      runs: folders.length,
      finishedRuns,
      done,
      costUsd: shared.sharedCalls.budget.spent.costUsd,
    });
  }

  const unlock = await lockFolder(dir);
  let runner: CellRunner | undefined;
  try {
    shared.sharedCalls.batches = createBatches(openBatchLog(dir), shared.sharedCalls.budget);
    runner = await runnerFor(dir, plan, { ...options, ...shared, redis: undefined, onAnswered });
    const { size, run } = runner;
    async function runAndTell(cell: string, signal: AbortSignal): Promise<Observations> {
      const observations = await run(cell, signal);
      finishedRuns += 1;
      onAnswered(cell);
      return observations;
    }
    const analysis = analyseStudy(plan, await runCells(dir, plan, { size, run: runAndTell }, options.signal));
    writeJson(filesOf(dir).summary, analysis.summary);
    return analysis;
  } catch (error) {
    throw resumable(error, dir, undefined, options);
  } finally {
    await runner?.close?.();
    unlock();
  }
}
