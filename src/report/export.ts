import { filesOf, readManifest } from "../engine/folder.ts";
import { readLedger } from "../engine/ledger.ts";
import { type Outcome, readerFor } from "./section.ts";

export interface ExportOptions {
  /** A line for each agent and round, in place of a line for each question. */
  detail?: boolean;
}

function linesOf(outcome: Outcome, { detail }: ExportOptions): object[] {
  const { question: id, collective, answer, calls, rounds, proposed } = outcome;
  if (!detail) return [{ id, belief: collective, answer, calls, options: proposed?.options }];
  return rounds.flatMap((turns, index) =>
    turns.map(({ agent, belief, calibrated, failure }) => ({
      id,
      agent,
      round: index + 1,
      belief,
      calibrated,
      failure,
      answer,
    })),
  );
}

/** A run's beliefs as lines of text, in the order graded, with options in the task's own order. */
export async function* exportRun(dir: string, options: ExportOptions = {}): AsyncGenerator<string> {
  readManifest(dir);
  const ready: object[] = [];
  const reader = readerFor({ question: (outcome) => ready.push(...linesOf(outcome, options)), finish() {} });
  const drain = (): string[] => ready.splice(0).map((line) => `${JSON.stringify(line)}\n`);
  for await (const entry of readLedger(filesOf(dir).ledger)) {
    reader.add(entry);
    yield* drain();
  }
  reader.finish();
  yield* drain();
}
