import { z } from "zod";
import { count, type SettingsOf, settingsObject, share } from "../base/schema.ts";

export const MOST_AGENTS = 10_000;

const founder = settingsObject({
  id: z
    .string()
    .regex(/^[\w.-]{1,64}$/, "use up to 64 letters, digits, dots and dashes")
    .optional(),
  model: z.string().optional().describe("The name of one of `models`, or a spec."),
  prior: z.string().optional().describe("The name of a prior in the library, or a text of your own."),
});

export const evolutionSettings = {
  agents: z
    .union([count.max(MOST_AGENTS), z.array(founder).min(1).max(MOST_AGENTS)])
    .optional()
    .describe("The founders, or how many to deal over the models and priors. 6 by default, or all of a panel's."),
  evolution: z
    .enum(["on", "off"])
    .optional()
    .describe("Whether agents split and die. On by default, except for panels."),
  maxPopulation: count
    .max(2 * MOST_AGENTS)
    .optional()
    .describe("The most agents alive. Twice the founders by default."),
  selection: settingsObject({
    step: z.number().positive().default(0.1).describe("How far one nat of margin moves a rating."),
    splitAt: share.default(0.8).describe("The rating at which an agent splits into two children."),
    dieAt: share.default(0.15).describe("The rating below which an agent dies, once the grace window has passed."),
    grace: count.default(20).describe("How many questions an agent may stay below `dieAt`."),
  }).prefault({}),
};

export type EvolutionSettings = SettingsOf<typeof evolutionSettings> & {
  seed: number;
  evolution: string;
  maxPopulation: number;
};
