// Runs recorded or simulated agents through the loop with no folder, for benchmarks that need hundreds of runs.
import { runEvents } from "../src/engine/phases.ts";
import { connect } from "../src/experiments/execute.ts";
import { prepare } from "../src/experiments/prepare.ts";
import { readSettings } from "../src/experiments/swarm-file.ts";
import type { SwarmSettings, TaskRow } from "../src/index.ts";
import type { Journal } from "../src/models/journal.ts";
import { countsSection } from "../src/report/counts.ts";
import { type Scores, scoresSection } from "../src/report/scores.ts";
import { combined, readerFor } from "../src/report/section.ts";

const journal: Journal = { once: (_call, _input, produce) => produce() };

export async function scoresOf(rows: readonly TaskRow[], settings: SwarmSettings): Promise<Scores & { calls: number }> {
  const prepared = await prepare(rows, readSettings(undefined, settings));
  const { signal } = new AbortController();
  const muster = await connect(prepared, {}, { journal, signal, hangUp: signal });
  const reader = readerFor(combined({ counts: countsSection(), scores: scoresSection(prepared.manifest.settings) }));
  for await (const event of runEvents({ ...prepared.manifest, rows: prepared.rows }, muster)) reader.add(event);
  const { counts, scores } = reader.finish();
  return { ...scores, calls: counts.calls / counts.questions };
}
