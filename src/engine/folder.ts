import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../agents/agent.ts";
import type { Prompts } from "../agents/prompts.ts";
import { UserError } from "../base/errors.ts";
import { readLines, readText } from "../base/files.ts";
import type { SkippedRow, TaskRow } from "../tasks/task.ts";
import type { Settings } from "./settings.ts";

/** How a run folder is laid out. Every later release reads every earlier format. */
export const FORMAT_VERSION = 1;
/** How replies become a ledger. A replay needs the same method; reading a folder does not. */
export const METHOD_VERSION = 1;

/** `run.json`. */
export interface Manifest {
  formatVersion: number;
  methodVersion: number;
  createdAt: string;
  /** `source` is absent where a program gave the rows. */
  task: { source?: string; hash: string; questions: number; skipped: SkippedRow[] };
  settings: Settings;
  prompts: Prompts;
  founders: Agent[];
}

export function filesOf(dir: string): Record<"manifest" | "task" | "journal" | "ledger" | "summary" | "page", string> {
  return {
    manifest: join(dir, "run.json"),
    task: join(dir, "task.jsonl"),
    journal: join(dir, "journal.jsonl"),
    ledger: join(dir, "ledger.jsonl"),
    summary: join(dir, "summary.json"),
    page: join(dir, "report.html"),
  };
}

export function writeJson(path: string, value: unknown): void {
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** The folder keeps its own copy of the rows that were asked, so that it stands alone. */
export function createFolder(dir: string, manifest: Manifest, rows: readonly TaskRow[]): void {
  mkdirSync(dir, { recursive: true });
  if (readdirSync(dir).length > 0) throw new UserError(`${dir} is not empty. Give --out a new folder.`);
  const files = filesOf(dir);
  writeFileSync(files.task, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  writeFileSync(files.journal, "");
  writeJson(files.manifest, manifest);
}

export function readManifest(dir: string): Manifest {
  const path = filesOf(dir).manifest;
  if (!existsSync(path)) throw new UserError(`${dir} is not a run folder: it has no run.json.`);
  const manifest = JSON.parse(readText(path)) as Manifest;
  if (manifest.formatVersion > FORMAT_VERSION) throw new UserError(`${dir} is from a later release. Upgrade Credence.`);
  return manifest;
}

export async function readRows(dir: string): Promise<TaskRow[]> {
  const rows: TaskRow[] = [];
  for await (const line of readLines(filesOf(dir).task)) rows.push(JSON.parse(line) as TaskRow);
  return rows;
}
