import { z } from "zod";
import type { SettingsOf } from "../base/schema.ts";

export const poolSettings = {
  pool: z
    .enum(["rating", "mean", "geometric", "product", "vote"])
    .default("rating")
    .describe("How the agents' beliefs become the collective belief."),
};

export type PoolSettings = SettingsOf<typeof poolSettings> & { seed: number };
