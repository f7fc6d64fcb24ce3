import type { Agent } from "../agents/agent.ts";
import type { Prompts } from "../agents/prompts.ts";
import { hashOf } from "../base/hash.ts";
import { afresh, splitRows } from "../evolution/holdout.ts";
import { createOracle } from "../tasks/oracle.ts";
import { questionOf, type TaskRow } from "../tasks/task.ts";
import type { LedgerEvent, Phase } from "./events.ts";
import { answerQuestions } from "./loop.ts";
import type { Settings } from "./settings.ts";
import type { Swarm } from "./swarm.ts";

/** Makes a swarm of these agents whose pool, trust and levers have learned nothing yet. */
export type Muster = (agents: readonly Agent[], settings: Settings) => Swarm;

/** All that decides a run, given the replies. */
export interface Plan {
  settings: Settings;
  prompts: Prompts;
  founders: readonly Agent[];
  /** In the order in which they are asked. */
  rows: readonly TaskRow[];
}

export function taskHash(rows: readonly TaskRow[]): string {
  return hashOf(rows.map(hashOf));
}

/** Every event of a run, in order. Returns the swarm that the main phase trained. */
export async function* runEvents(
  { settings, prompts, founders, rows }: Plan,
  muster: Muster,
): AsyncGenerator<LedgerEvent, Swarm> {
  const oracle = createOracle(rows);

  async function* phase(name: Phase, swarm: Swarm, part: readonly TaskRow[]): AsyncGenerator<LedgerEvent> {
    const snapshot = (): Agent[] => swarm.population.living().map((agent) => ({ ...agent }));
    yield { type: "phase", phase: name, agents: snapshot() };
    yield* answerQuestions(swarm, part.map(questionOf), oracle);
    yield* swarm.forum.review();
    yield { type: "survivors", agents: snapshot() };
  }

  const { seed } = settings;
  const commitments = { taskHash: taskHash(rows), answerKey: oracle.commitment, promptsHash: hashOf(prompts) };
  yield { type: "start", seed, questions: rows.length, ...commitments };
  const swarm = muster(founders, settings);
  const { training, heldOut } = splitRows(rows, settings.holdout);
  yield* phase("main", swarm, training);
  if (heldOut.length > 0) {
    // Both sides start afresh and stay as they are, so that what differs between them is evolution's alone.
    const fixed: Settings = { ...settings, evolution: "off" };
    const evolved = swarm.population.best(founders.length);
    yield* phase("founders", muster(founders.map(afresh), fixed), heldOut);
    yield* phase("evolved", muster(evolved.map(afresh), fixed), heldOut);
  }
  yield { type: "end" };
  return swarm;
}
