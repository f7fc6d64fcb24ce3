import { UserError } from "../base/errors.ts";
import type { Blueprint } from "../engine/folder.ts";
import type { Swarm } from "../engine/swarm.ts";
import { rewriterConfig } from "../evolution/mutation.ts";
import type { Model } from "../models/model.ts";
import type { ModelConfig } from "../models/settings.ts";
import { type ExecuteOptions, type Played, play } from "./execute.ts";
import type { Prepared } from "./prepare.ts";
import { reopen } from "./reopen.ts";
import { resumeCommand } from "./stopped.ts";

const absentModel: Model = () => Promise.reject(new Error("A replay makes no call."));

function modelsIn({ settings, nested = {} }: Blueprint): ModelConfig[] {
  return settings.models.concat(rewriterConfig(settings) ?? [], Object.values(nested).flatMap(modelsIn));
}

/** Runs the loop over a folder with no key, model, tool or network, as far as its ledger goes. */
export async function replay(prepared: Prepared, dir: string, options: ExecuteOptions): Promise<Played> {
  const models = Object.fromEntries(modelsIn(prepared.manifest).map(({ model }) => [model, absentModel]));
  return play(prepared, dir, { ...options, exchange: undefined, own: { ...options.own, models } }, "replay");
}

/** The swarm that a finished run trained. Its live agents can make no new call: give it another `respondent`. */
export async function trainedSwarm(dir: string, options: ExecuteOptions = {}): Promise<Prepared & { swarm: Swarm }> {
  const prepared = await reopen(dir, options.own, "replay");
  const { swarm, error } = await replay(prepared, dir, options);
  if (swarm) return { ...prepared, swarm };
  throw error ?? new UserError(`The run in ${dir} is unfinished. Finish it first: ${resumeCommand(dir)}`);
}
