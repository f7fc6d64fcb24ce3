import { z } from "zod";
import type { SettingsOf } from "../base/schema.ts";

export const poolSettings = {
  pool: z
    .enum(["learned", "mean", "geometric", "product", "vote", "rating"])
    .default("learned")
    .describe("How the agents' beliefs become the collective belief."),
  ask: z
    .enum(["all", "adaptive"])
    .default("all")
    .describe("Whether to ask every agent, or to stop once another call is not worth its cost."),
  callCost: z
    .number()
    .min(0)
    .default(0.02)
    .describe("With ask=adaptive, the bits that a call of average price must be expected to gain. More asks fewer."),
  callPrices: z
    .record(z.string(), z.number().min(0))
    .optional()
    .describe("With ask=adaptive, the US dollars that a call costs, by model name. By default, from token prices."),
};

export type PoolSettings = SettingsOf<typeof poolSettings> & { seed: number };
