import { z } from "zod";
import type { SettingsOf } from "../base/schema.ts";

export const agentSettings = {
  elicit: z
    .enum(["auto", "stated", "logprobs"])
    .default("auto")
    .describe("How a belief is got from a model. `auto` chooses what the model supports."),
  prompts: z.string().optional().describe("A folder of templates and priors to use in place of the bundled ones."),
};

export type AgentSettings = SettingsOf<typeof agentSettings> & { seed: number };
