import { z } from "zod";
import { count, type SettingsOf } from "../base/schema.ts";
import { ELICIT_METHODS } from "../models/settings.ts";

export const agentSettings = {
  elicit: z
    .enum(["auto", ...ELICIT_METHODS])
    .default("auto")
    .describe("How a belief is got from a model. `auto` is `logprobs` for an embedded model, and otherwise `stated`."),
  samples: count.min(2).max(1000).default(10).describe("The calls behind one belief under `elicit=samples`."),
  prompts: z.string().optional().describe("A folder of templates and priors to use in place of the bundled ones."),
};

export type AgentSettings = SettingsOf<typeof agentSettings> & { seed: number };
