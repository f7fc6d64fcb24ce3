import { z } from "zod";
import { count, type SettingsOf, settingsObject, share } from "../base/schema.ts";
import { modelSettings } from "../models/settings.ts";

export const MOST_AGENTS = 10_000;
export const AGENT_ID = /^[\w.-]{1,64}$/;

const founder = settingsObject({
  id: z
    .string()
    .regex(AGENT_ID, "use up to 64 letters, digits, dots and dashes")
    .optional()
    .describe("What reports and other agents call it."),
  model: z.string().optional().describe("The name of one of `models`, or a spec."),
  prior: z.string().optional().describe("The name of a prior in the library, or a text of your own."),
  calibration: settingsObject({
    sharpness: z.number().min(0.1).max(4).default(1).describe("The power for its raw beliefs. Below 1 flattens them."),
    uniformShare: share.default(0).describe("How much of the uniform belief to mix in."),
  })
    .optional()
    .describe("Where its calibration starts. It learns on from there."),
  traits: settingsObject({
    skill: z.number().min(0).max(2).describe("How far the right option stands out from its noise."),
    sharpness: z.number().positive().max(1000).describe("1 is honest, and more is overconfident."),
  })
    .optional()
    .describe("What a simulated agent has in place of a prior. Drawn at random for `sim:noisy` by default."),
});

export const evolutionSettings = {
  agents: z
    .union([count.max(MOST_AGENTS), z.array(founder).min(1).max(MOST_AGENTS)])
    .optional()
    .describe("The founders, or how many to deal over the models and priors. 6 by default, or all of a panel's."),
  evolution: z
    .enum(["on", "off", "paper", "random"])
    .optional()
    .describe(
      "Whether agents breed and die. On by default, except for panels. " +
        "`paper` follows the swarm paper's rules as written, and `random` is a control that selects by lot.",
    ),
  holdout: z
    .number()
    .min(0)
    .lt(1, "give a fraction below 1, such as 0.3")
    .default(0)
    .describe("The fraction of the questions kept back, on which the evolved agents are compared with the founders."),
  maxPopulation: count
    .max(2 * MOST_AGENTS)
    .optional()
    .describe("The most agents alive. As many as the founders by default, and under `paper` twice that."),
  calibration: z
    .enum(["on", "off"])
    .default("on")
    .describe("Whether agents learn to calibrate their reports. When off, a report is the raw belief."),
  selection: settingsObject({
    step: z
      .number()
      .positive()
      .max(1)
      .default(0.03)
      .describe("How fast ratings move: they reach back about 60 / `step` questions. Under `paper`, the step itself."),
    splitAt: z
      .number()
      .gt(0.5)
      .max(1)
      .default(0.8)
      .describe(
        "How likely a child must be to beat the weakest agent, to get a seat. Under `paper`, the rating that splits.",
      ),
    dieAt: z
      .number()
      .min(0)
      .lt(0.5)
      .default(0.15)
      .describe("An agent dies below this rating, once it is clearly worse than the average."),
    grace: count.default(20).describe("The fewest questions on which a child is seated, or an agent dies."),
    trialShare: z
      .number()
      .min(0)
      .max(10)
      .default(0.24)
      .describe("The most calls for rewrites and trials, as a share of those that answer questions."),
    trialEvery: z
      .int()
      .min(0)
      .max(100)
      .optional()
      .describe(
        "Trials go one batch further after this many graded questions, so that the run seldom waits for them. " +
          "0 takes each as far as it can go. By default half of `lag`, up to 32, and 0 for a `lag` under 16.",
      ),
    contribution: share.default(0.3).describe("The part of a rating that rests on what the agent adds to the pool."),
    diversity: share
      .default(0.5)
      .describe("Entropy regularisation: how much rare families are favoured, and children's calibrations loosened."),
  }).prefault({}),
  mutation: settingsObject({
    method: z
      .enum(["auto", "rewrite", "recombine"])
      .default("auto")
      .describe(
        "How a child gets its prior. `auto` has a model rewrite it, unless that is the agent's embedded model.",
      ),
    model: modelSettings.models
      .unwrap()
      .element.optional()
      .describe("The model that rewrites priors: a spec, with or without options, or a name. The parent's by default."),
    switchModel: share.default(0.1).describe("The chance that a child takes another of the swarm's live models."),
  }).prefault({}),
  islands: settingsObject({
    count: count.default(1).describe("How many groups the agents are rated and selected in, each apart from the rest."),
    migrateEvery: count.default(100).describe("After this many questions, each island's best agent moves to the next."),
  }).prefault({}),
  rota: settingsObject({
    share: z.number().gt(0).max(1).default(1).describe("The share of the agents that answers each question."),
    window: count
      .optional()
      .describe("Each agent answers at least one of this many questions. 2 / `share` by default."),
  }).prefault({}),
  probes: share
    .default(0)
    .describe(
      "The share of questions that live agents get twice more, reordered and perturbed, to measure robustness.",
    ),
};

export type EvolutionSettings = SettingsOf<typeof evolutionSettings> & {
  seed: number;
  evolution: string;
  maxPopulation: number;
};

export function defaultCap({ evolution }: { evolution?: string }, founders: number): number {
  return evolution === "paper" ? 2 * founders : founders;
}

export function defaultTrialEvery(lag: number): number {
  return lag < 16 ? 0 : Math.min(32, Math.floor(lag / 2));
}

/** The most by which evolution can multiply the founders' calls. */
export function mostGrowth({ evolution, maxPopulation, selection }: EvolutionSettings, founders: number): number {
  if (evolution === "off") return 1;
  return (maxPopulation / founders) * (evolution === "paper" ? 1 : 1 + selection.trialShare);
}
