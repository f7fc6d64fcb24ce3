import { z } from "zod";
import { count, type SettingsOf } from "../base/schema.ts";

export const taskSettings = {
  order: z.enum(["shuffled", "file"]).default("shuffled").describe("The order of the questions."),
  limit: count.optional().describe("How many questions to ask, or for a generator to make."),
};

export type TaskSettings = SettingsOf<typeof taskSettings> & { seed: number };
