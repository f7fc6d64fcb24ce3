import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UserError } from "../base/errors.ts";
import type { RunOptions } from "../operations/run.ts";
import { checkConnection } from "../runtime/connection.ts";
import type { Origin } from "../runtime/origin.ts";
import { storeRun } from "../runtime/prepare.ts";
import { FORMAT_VERSION, writeJson } from "../store/folder.ts";
import type { StoredImages } from "../store/images.ts";
import type { CheckedSettings } from "../swarm/settings.ts";
import type { Design, ReadyArm } from "./design.ts";
import { isStudy, type PlannedArm, planPath, type StudyPlan } from "./plan.ts";
import { prepareStudy, stopIfInterrupted } from "./prepare.ts";

const LONGEST_NAME = 40;

/** Of two processes that find a folder empty, only one can make its `runs`. */
function claim(dir: string): void {
  try {
    if (isStudy(dir)) throw new Error("it is not empty, and credence resume goes on with what it holds");
    mkdirSync(dir, { recursive: true });
    if (readdirSync(dir).length > 0) throw new Error("it is not empty");
    mkdirSync(join(dir, "runs"));
  } catch (cause) {
    throw new UserError(`Cannot start in ${dir} (${messageOf(cause)}). Give --out a new folder.`, { cause });
  }
}

/** Checks every arm, and then makes the folder of every run, so that from here on a study is only ever resumed. */
export async function createStudy(
  dir: string,
  design: Design,
  shared: CheckedSettings,
  options: RunOptions & { origin?: Origin },
): Promise<StudyPlan> {
  const { arms, offsets, prepareRun } = await prepareStudy(design, shared, options, (prepared) =>
    checkConnection(prepared, options),
  );

  const images: StoredImages = new Map();
  async function createRuns({ arm, settings, ...rest }: ReadyArm, place: number): Promise<PlannedArm> {
    const folder = `${place + 1}-${arm.name.replace(/[^\w=-]+/g, "_").slice(0, LONGEST_NAME)}`;
    const runs: string[] = [];
    for (const seed of offsets.map((offset) => settings.seed + offset)) {
      const run = `runs/${folder}/seed-${seed}`;
      await storeRun(await prepareRun({ ...settings, seed }), join(dir, run), options.own, images);
      runs.push(run);
      await stopIfInterrupted(options.signal);
    }
    return { name: arm.name, settings: arm.settings ?? {}, ...rest, runs };
  }

  claim(dir);
  try {
    const plan: StudyPlan = { formatVersion: FORMAT_VERSION, seeds: offsets.length, axes: design.axes, arms: [] };
    for (const [place, arm] of arms.entries()) plan.arms.push(await createRuns(arm, place));
    writeJson(planPath(dir), plan);
    return plan;
  } catch (error) {
    rmSync(join(dir, "runs"), { recursive: true, force: true });
    throw error;
  }
}
