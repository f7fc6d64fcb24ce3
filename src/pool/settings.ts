import { z } from "zod";
import type { SettingsOf } from "../base/schema.ts";

export const poolSettings = {
  pool: z
    .enum(["learned", "mean", "geometric", "product", "vote", "rating"])
    .default("learned")
    .describe("How the agents' beliefs become the collective belief."),
};

export type PoolSettings = SettingsOf<typeof poolSettings> & { seed: number };
