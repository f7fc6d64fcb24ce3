import { type Cell, csvLine } from "../base/csv.ts";
import { UserError } from "../base/errors.ts";
import { range } from "../base/numbers.ts";
import type { Belief } from "../belief/belief.ts";
import { readManifest } from "../store/folder.ts";
import { choiceOf, openOptionsOf } from "../swarm/events.ts";
import { panelRows } from "./export/panel.ts";
import { detailsOf, outcomesOf, predicted, rowsIn } from "./export/replies.ts";

export interface ExportOptions {
  /** `panel` is a task in the native format, with each agent's sealed beliefs or answers, and no question text. */
  format?: "jsonl" | "csv" | "panel";
  /** A line for each agent and round, in place of a line for each question. A panel then holds every round. */
  detail?: boolean;
}

/** A run, and the fields that lead each of its lines. Runs that are exported together have the same fields. */
export interface LabelledRun {
  dir: string;
  labels: Record<string, Cell>;
}

const jsonLine = (value: object): string => `${JSON.stringify(value)}\n`;

async function* jsonLines(runs: readonly LabelledRun[], detail: boolean): AsyncGenerator<string> {
  for (const { dir, labels } of runs) {
    const rows = rowsIn(dir);
    if (detail) {
      for await (const turn of detailsOf(dir, rows)) yield jsonLine({ ...labels, ...turn });
      continue;
    }
    for await (const outcome of outcomesOf(dir)) {
      const { question: id, collective: belief, answer, right, calls } = outcome;
      const choice = predicted(outcome, rows.get(id), belief, choiceOf(outcome));
      yield jsonLine({ ...labels, id, belief, answer, calls, ...choice, options: openOptionsOf(outcome), right });
    }
  }
}

async function* csvLines(runs: readonly LabelledRun[], detail: boolean): AsyncGenerator<string> {
  let widest = 0;
  for (const { dir } of runs) {
    for await (const { collective } of outcomesOf(dir)) widest = Math.max(widest, collective.length);
  }
  const columns = (name: string): string[] => range(widest).map((option) => `${name}${option}`);
  const cells = (belief?: Belief): Cell[] => range(widest).map((option) => belief?.[option]);
  const header = detail
    ? ["id", "agent", "round", "answer", "failure", ...columns("belief"), ...columns("calibrated")]
    : ["id", "topic", "answer", "calls", "choice", ...columns("belief")];
  yield csvLine([...Object.keys(runs[0].labels), ...header, "prediction", "confidence", "correct"]);

  for (const { dir, labels } of runs) {
    const rows = rowsIn(dir);
    const line = (middle: Cell[], { prediction, confidence, correct }: ReturnType<typeof predicted>): string =>
      csvLine([...Object.values(labels), ...middle, prediction, confidence, correct?.toString()]);
    if (detail) {
      for await (const turn of detailsOf(dir, rows)) {
        const { id, agent, round, answer, failure, belief, calibrated } = turn;
        yield line([id, agent, round, answer, failure, ...cells(belief), ...cells(calibrated)], turn);
      }
      continue;
    }
    for await (const outcome of outcomesOf(dir)) {
      const { question: id, topic, answer, calls, collective } = outcome;
      const choice = predicted(outcome, rows.get(id), collective, choiceOf(outcome));
      yield line([id, topic, answer, calls, choice.prediction, ...cells(collective)], choice);
    }
  }
}

async function* panelLines([{ dir }, ...others]: readonly LabelledRun[], detail: boolean): AsyncGenerator<string> {
  if (others.length > 0) throw new UserError(`A panel holds one run's beliefs. Give one run's folder, such as ${dir}.`);
  for await (const row of panelRows(dir, detail)) yield jsonLine(row);
}

const writers = { jsonl: jsonLines, csv: csvLines, panel: panelLines };

/** One run's lines after another's, under one header. */
export async function* exportRuns(runs: readonly LabelledRun[], options: ExportOptions): AsyncGenerator<string> {
  const { format = "jsonl", detail = false } = options;
  if (!Object.hasOwn(writers, format)) throw new UserError(`Unknown format "${format}". Give jsonl, csv or panel.`);
  for (const { dir } of runs) readManifest(dir);
  yield* writers[format](runs, detail);
}

/** A run's beliefs as lines of text, in the order graded, with options in the task's own order. */
export function exportRun(dir: string, options: ExportOptions = {}): AsyncGenerator<string> {
  return exportRuns([{ dir, labels: {} }], options);
}
