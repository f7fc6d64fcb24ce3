import { mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import type { Respondent } from "../agents/respondent.ts";
import { messageOf, RunStopped, UserError } from "../base/errors.ts";
import { filesOf } from "../engine/folder.ts";
import { lockFolder } from "../engine/lock.ts";
import { taskHash } from "../engine/phases.ts";
import type { Swarm } from "../engine/swarm.ts";
import { openJournal } from "../models/journal.ts";
import { splitSpec } from "../models/settings.ts";
import { createMeter, type Spending } from "../report/spending.ts";
import { recordedAgents } from "../tasks/task.ts";
import type { Extensions } from "./assemble.ts";
import { createBrakes } from "./brakes.ts";
import { connect, type ExecuteOptions } from "./execute.ts";
import type { Prepared } from "./prepare.ts";

const absentee: Respondent = { respond: () => ({ kind: "absent", calls: 0 }) };

/** A few new questions may lack some of a panel's agents altogether. Lacking all of them is still a mistake. */
function withAbsentees({ manifest, rows }: Prepared, own: Extensions = {}): Extensions {
  const recorded = recordedAgents(rows);
  const panel = manifest.settings.models.filter(({ model }) => splitSpec(model).provider === "panel");
  const missing = panel.filter(({ model }) => !recorded.includes(splitSpec(model).id));
  if (panel.length > 0 && missing.length === manifest.settings.models.length) {
    throw new UserError(`This swarm is a panel of recorded agents, so new questions must bring their "beliefs" too.`);
  }
  return {
    ...own,
    respondents: { ...Object.fromEntries(missing.map(({ model }) => [model, absentee])), ...own.respondents },
  };
}

function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (cause) {
    throw new UserError(`Cannot keep replies in ${folder} (${messageOf(cause)}). Name another folder with --out.`);
  }
}

/**
 * Gives `work` a trained swarm that can make calls again, for the prepared questions. Each set of questions has a
 * journal of its own under `out`, and the budget holds for that journal. Returns what the journal has cost.
 */
export async function withRecalled(
  trained: Swarm,
  prepared: Prepared,
  dir: string,
  options: ExecuteOptions & { out?: string },
  work: (swarm: Swarm, signal: AbortSignal) => Promise<void>,
): Promise<Spending> {
  const { settings } = prepared.manifest;
  const own = withAbsentees(prepared, options.own);
  const folder = join(options.out ?? join(dir, "asked"), taskHash(prepared.rows).slice(0, 16));
  const { signal, hangUp, watch, letCallsLand, halt } = createBrakes(options.signal);
  const meter = createMeter();

  makeFolder(folder);
  const unlock = await lockFolder(folder);
  try {
    const journal = await openJournal(filesOf(folder).journal, settings.seed, meter.add);
    try {
      const muster = await connect(prepared, { ...options, own }, { journal, signal, hangUp, spent: meter.read() });
      const { respondent, forum } = muster(trained.population.living(), settings);
      await watch(() => work({ ...trained, respondent, forum: forum.trusting(trained.forum.trust) }, signal));
    } finally {
      await letCallsLand(journal);
      halt();
      journal.close();
    }
  } catch (error) {
    if (!(error instanceof RunStopped)) throw error;
    throw new RunStopped(`${error.message}\nThe replies so far are saved. Ask the same again to go on.`, {
      cause: error,
    });
  } finally {
    if (readdirSync(folder).length === 0) rmdirSync(folder);
    unlock();
  }
  return meter.read();
}
