import { existsSync } from "node:fs";
import { withAdversaries } from "../agents/roles.ts";
import { agentSettings } from "../agents/settings.ts";
import { UserError } from "../base/errors.ts";
import { clamp, range, sum } from "../base/numbers.ts";
import { breedingCalls } from "../evolution/events.ts";
import { dealFounders } from "../evolution/founders.ts";
import { MOST_AGENTS } from "../evolution/settings.ts";
import { gradingSettings } from "../grading/settings.ts";
import { DISCARDED } from "../models/client.ts";
import { isRecorded } from "../models/providers.ts";
import { modelSettings } from "../models/settings.ts";
import { readSection } from "../report/read.ts";
import { filesOf, type Manifest, readManifest, withHash, writeJson } from "../store/folder.ts";
import { readJournal } from "../store/journal.ts";
import type { CheckedSettings } from "../swarm/settings.ts";
import { taskSettings } from "../tasks/settings.ts";
import type { Arm } from "./plan.ts";

/** The built-in arm: one model, sampled until it costs what the swarm did. An arm that sets its own agents is not it. */
export function isSingle({ name, settings }: Arm): boolean {
  return name === "single" && settings?.agents === undefined;
}

/** What a user gets from sampling with no swarm: no talk, no rules and no evolution. Its pool learns as the swarm's does. */
const SAMPLING = { rounds: 1, evolution: "off" } as const;

const KEPT = [
  "seed",
  "payoffs",
  "pool",
  "calibration",
  "feedback",
  "modules",
  ...Object.keys({ ...modelSettings, ...agentSettings, ...taskSettings, ...gradingSettings }),
];

/** The swarm's settings as those of its first model alone, with the instructions that the swarm's file gives its first agent. `matchCalls` adds the samples. */
export function singleOf(swarm: CheckedSettings): object {
  const { models, agents } = swarm;
  const model = (Array.isArray(agents) && agents[0].model) || undefined;
  const first = model ? { model } : models.at(0);
  if (!first || isRecorded(first)) {
    throw new UserError(
      'The arm "single" samples a model many times, and a panel has one belief of each. Try --arm one:agents=1.',
    );
  }
  const kept = Object.entries(swarm).filter(([key]) => KEPT.includes(key));
  return {
    ...Object.fromEntries(kept),
    ...SAMPLING,
    agents: [{ model, prior: (Array.isArray(agents) && agents[0].prior) || "" }],
  };
}

/** How many sealed turns of this model cost as much as a run did, in all. Undefined where a price is not known. */
async function turnsByCost(dir: string, model: string): Promise<number | undefined> {
  let [total, sealedCost] = [0, 0];
  const sealedTurns = new Set<string>();
  for await (const entry of readJournal(filesOf(dir).journal)) {
    if (entry.type !== "reply" || [DISCARDED, "grading"].includes(entry.caller.purpose)) continue;
    const { agent, question, round, purpose } = entry.caller;
    const cost = entry.result.savedUsd ?? entry.result.costUsd;
    if (cost === undefined) return undefined;
    total += cost;
    if (entry.model !== model || round > 1 || !["belief", "repair", "proposal"].includes(purpose)) continue;
    sealedCost += cost;
    sealedTurns.add(JSON.stringify([agent, question]));
  }
  return sealedCost > 0 ? (total * sealedTurns.size) / sealedCost : undefined;
}

/** How many sealed turns a question would take to cost as much as a run did, or else to make as many calls. */
async function samplesFor(dir: string, model: string): Promise<number> {
  const paidFor = await turnsByCost(dir, model);
  let [questions, calls, sealedCalls, sealedTurns] = [0, 0, 0, 0];
  return readSection(dir, {
    question(outcome) {
      const [sealed] = outcome.rounds;
      questions += 1;
      calls += outcome.calls;
      sealedCalls += sum([...sealed, ...(outcome.proposed?.by ?? [])].map((turn) => turn.calls ?? 1));
      sealedTurns += sealed.filter((turn) => turn.calls !== 0).length;
    },
    event(event) {
      calls += breedingCalls(event);
    },
    finish: () => (paidFor ?? (calls * sealedTurns) / sealedCalls) / questions,
  });
}

/** A run of one agent, with the whole number of copies that is nearest to `samples` in its place. */
export function withCopies(planned: Manifest, samples: number): Manifest {
  const [{ model, prior, traits }] = planned.founders;
  const agents = range(clamp(Math.round(samples) || 1, 1, MOST_AGENTS)).map(() => ({ model, prior, traits }));
  const settings = { ...planned.settings, agents };
  const { founders, cast } = withAdversaries(dealFounders(settings, planned.prompts.priors), settings);
  return { ...planned, settings: { ...settings, maxPopulation: 2 * founders.length }, founders, cast };
}

/** Gives a run that has not begun as many copies of its one agent as match the cost of a finished run. */
export async function matchCalls(dir: string, swarmDir: string): Promise<void> {
  const files = filesOf(dir);
  if (existsSync(files.ledger)) return;
  const planned = readManifest(dir);
  writeJson(files.manifest, withHash(withCopies(planned, await samplesFor(swarmDir, planned.founders[0].model))));
}
