import { existsSync } from "node:fs";
import { join } from "node:path";
import { offerPage, type PageOptions } from "../../operations/page.ts";
import { report } from "../../operations/report.ts";
import type { AgentConduct, LeverEffect } from "../../report/conduct.ts";
import { readSummary } from "../../runtime/stopped.ts";
import { filesOf, type Manifest, METHOD_VERSION, readManifest } from "../../store/folder.ts";
import { readAllRows } from "../../store/history.ts";
import type { Analysis } from "../summary.ts";
import { armLabels } from "../wording.ts";

export type StudyPageOptions = Pick<PageOptions, "questionText" | "onWarning">;

/** What a study's page tells of one run, beside its scores. */
export interface RunNotes {
  /** Its folder, relative to the study's. */
  path: string;
  hasPage: boolean;
  levers: LeverEffect[];
  agents: Pick<AgentConduct, "id" | "role">[];
  /** What a question's calls cost at their prices, even where they were recorded. */
  pricedUsd?: number;
}

/** All that the chapters of a study's page draw on. */
export interface StudyView extends Analysis {
  labels: string[];
  /** Of each arm's first run. */
  manifests: Manifest[];
  /** For each arm, a run for each seed that counts. */
  runs: RunNotes[][];
  /** By id. It is empty on a page without question text. */
  questionTexts: Map<string, string | undefined>;
}

/** A page takes a third of a megabyte or more, and a sweep can have thousands of runs. */
export const MOST_RUN_PAGES = 30;

/** With more arms than this, a chart has too few colours and a table too little width. */
const MOST_FEATURED = 6;

/** All the arms in their order, or among many: the first, the best few and the worst. */
export function featuredArms({ ranking }: Pick<Analysis, "ranking">): number[] {
  const order = ranking.map(({ arm }) => arm);
  return [...new Set([0, ...order.slice(-1), ...order])].slice(0, MOST_FEATURED).sort((a, b) => a - b);
}

/** A page that is there already is written again, lest it hold text that this one leaves out. */
async function notesOf(dir: string, path: string, wantsPage: boolean, options: StudyPageOptions): Promise<RunNotes> {
  const run = join(dir, path);
  const needsPage = wantsPage || existsSync(filesOf(run).page);
  // An earlier method's summary has the levers, but not all that a page needs.
  const stored = needsPage && readManifest(run).methodVersion !== METHOD_VERSION ? undefined : readSummary(run);
  const summary = stored ?? (await report(run)).summary;
  const { levers, agents } = summary.governance;
  return {
    path,
    hasPage: needsPage && (await offerPage(run, summary, options)) !== undefined,
    levers,
    agents: agents.map(({ id, role }) => ({ id, role })),
    pricedUsd: summary.priced?.costPerQuestion,
  };
}

/** Reads what the summary does not hold, and writes the pages of the runs to link to: every arm's first seed first. */
export async function viewOf(dir: string, analysis: Analysis, options: StudyPageOptions): Promise<StudyView> {
  const { summary, ranking, seeds } = analysis;
  const firsts = summary.arms.map(({ runs }) => join(dir, runs[0]));
  const manifests = firsts.map(readManifest);
  const order = new Set(ranking.length > 0 ? [...featuredArms(analysis), ...ranking.map(({ arm }) => arm)] : []);
  const runs = summary.arms.map((): RunNotes[] => []);
  const warnings = new Set<string>();
  const quietly = { ...options, onWarning: (warning: string) => warnings.add(warning) };
  let read = 0;
  for (const seed of seeds) {
    for (const arm of order) {
      runs[arm].push(await notesOf(dir, summary.arms[arm].runs[seed], read++ < MOST_RUN_PAGES, quietly));
    }
  }
  for (const warning of warnings) options.onWarning?.(warning);
  const hasText = options.questionText ?? manifests.every(({ settings }) => settings.questionText !== "off");
  const questionTexts = new Map(hasText ? readAllRows(firsts[0]).map(({ id, question }) => [id, question]) : []);
  return { ...analysis, labels: armLabels(summary), manifests, runs, questionTexts };
}
