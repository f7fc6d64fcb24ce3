import { join } from "node:path";
import { RunStopped } from "../base/errors.ts";
import { createSharedCalls } from "../models/shared.ts";
import { readStart } from "../operations/from.ts";
import { writePage } from "../operations/page.ts";
import type { ReportOptions } from "../operations/report.ts";
import { checkDropped, checkSources, overridden } from "../operations/resume.ts";
import { newFolderName, type RunOptions } from "../operations/run.ts";
import { withRedis } from "../runtime/workers/with-redis.ts";
import { readManifest } from "../store/folder.ts";
import { createStudy } from "./create.ts";
import { type Design, gridDesign } from "./design.ts";
import { executeStudy, type StudyResult, type StudyRunOptions } from "./execute.ts";
import { studyPage } from "./page/page.ts";
import { type StudyPageOptions, viewOf } from "./page/view.ts";
import { type Arm, readPlan } from "./plan.ts";
import { type Observations, observe } from "./statistics/observations.ts";
import { winnerOf } from "./statistics/ranking.ts";
import { type Analysis, analyseStudy } from "./summary.ts";

export interface StudyOptions
  extends Omit<RunOptions, "onEvent" | "sharedCalls" | "remote">,
    Pick<StudyRunOptions, "threads" | "onProgress"> {
  /** How many times each arm is run. By default 5, or 3 where a model is called. */
  seeds?: number;
}

export interface CompareOptions extends StudyOptions {
  /** Each is compared with the first. One named `single` samples one model as often as the swarm calls. */
  arms: readonly Arm[];
}

export interface SweepOptions extends StudyOptions {
  /** The values of each setting, such as `{ "levers.tax.rate": [0, 0.1, 0.3] }`. Every combination is an arm. */
  vary: Record<string, readonly unknown[]>;
}

async function resultOf(
  dir: string,
  analysis: Analysis,
  options: StudyPageOptions & { page?: boolean },
): Promise<StudyResult> {
  const { summary, ranking } = analysis;
  const winner = summary.arms[winnerOf(ranking) ?? -1]?.name;
  const makePage = async (): Promise<string> => studyPage(await viewOf(dir, analysis, options));
  return { dir, summary, winner, ranking, page: options.page ? await writePage(dir, makePage, options) : undefined };
}

/** A study that stops gets a page too, of the seeds that it has finished. */
async function withPage(
  dir: string,
  { page = true, onWarning }: StudyRunOptions,
  work: Promise<Analysis>,
): Promise<StudyResult> {
  const analysis = await work.catch(async (error) => {
    if (page && error instanceof RunStopped) await reportStudy(dir, { page, onWarning }).catch(() => {});
    throw error;
  });
  return resultOf(dir, analysis, { page, onWarning });
}

async function study(design: Design, options: StudyOptions): Promise<StudyResult> {
  const { checked: shared, origin } = await readStart(options);
  const sharedCalls = createSharedCalls(shared);
  const dir = options.out ?? newFolderName(options.task);
  return withRedis(options, async (remote, dispatcher) => {
    const plan = await createStudy(dir, design, shared, { ...options, origin, sharedCalls, remote });
    return withPage(
      dir,
      options,
      executeStudy(dir, plan, { sharedCalls, remote, dispatcher }, { ...options, settings: undefined }),
    );
  });
}

/** Runs some arms on the same questions and seeds, and gives each one's differences from the first. */
export function compare(options: CompareOptions): Promise<StudyResult> {
  return study(options, options);
}

/** Compares the points of a grid of settings, and gives sensitivities and jumps too. */
export async function sweep(options: SweepOptions): Promise<StudyResult> {
  return study(gridDesign(options.vary, options.seeds), options);
}

/** Goes on with a comparison or a sweep that was stopped or killed. Its budget counts what every run has spent. */
export async function resumeStudy(dir: string, options: StudyRunOptions = {}): Promise<StudyResult> {
  const plan = readPlan(dir);
  const manifests = plan.arms.map(({ runs }) => readManifest(join(dir, runs[0])));
  const [manifest] = manifests;
  checkDropped(manifests, options.drop);
  const settings = overridden(manifest.settings, options.settings);
  if (!options.fromCopy) await checkSources(manifest);
  const sharedCalls = createSharedCalls(settings);
  return withRedis(options, (remote, dispatcher) =>
    withPage(dir, options, executeStudy(dir, plan, { sharedCalls, remote, dispatcher }, options)),
  );
}

/** Works out the summary of a comparison or a sweep, finished or not. It makes no call, and writes only pages. */
export async function reportStudy(
  dir: string,
  options: Pick<ReportOptions, "page" | "questionText" | "onWarning"> = {},
): Promise<StudyResult> {
  const plan = readPlan(dir);
  const cells = plan.arms.map((): Observations[] => []);
  for (const [arm, { runs }] of plan.arms.entries()) {
    for (const run of runs) cells[arm].push(await observe(join(dir, run)));
  }
  return resultOf(dir, analyseStudy(plan, cells), options);
}
