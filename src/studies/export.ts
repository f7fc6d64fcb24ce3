import { join } from "node:path";
import type { Cell } from "../base/csv.ts";
import { type Commitments, commitmentsOf } from "../operations/commitments.ts";
import { type ExportOptions, exportRuns, type LabelledRun } from "../operations/export.ts";
import { readManifest } from "../store/folder.ts";
import { readPlan } from "./plan.ts";
import { gridPoints } from "./statistics/landscape.ts";
import { shown } from "./wording.ts";

/** Each run with its arm and its seed, and in a sweep with the value of each setting that was varied. */
function labelledRuns(dir: string): LabelledRun[] {
  const { arms, axes = [] } = readPlan(dir);
  const points = gridPoints(axes);
  const cellOf = (value: unknown): Cell => (typeof value === "number" ? value : shown(value));
  return arms.flatMap(({ name, runs }, arm) => {
    const varied = Object.fromEntries(axes.map(({ key, values }, axis) => [key, cellOf(values[points[arm][axis]])]));
    return runs.map((run) => ({
      dir: join(dir, run),
      labels: { arm: name, ...varied, seed: readManifest(join(dir, run)).settings.seed },
    }));
  });
}

/** The lines of `exportRun` for every run of a comparison or a sweep, as far as it has got, each with `arm` and `seed`. */
export async function* exportStudy(dir: string, options: ExportOptions = {}): AsyncGenerator<string> {
  yield* exportRuns(labelledRuns(dir), options);
}

export async function studyCommitments(dir: string): Promise<Commitments[]> {
  const all: Commitments[] = [];
  for (const run of labelledRuns(dir)) all.push({ ...run.labels, ...(await commitmentsOf(run.dir)) });
  return all;
}
