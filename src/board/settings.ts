import { count, type SettingsOf } from "../base/schema.ts";

export const boardSettings = {
  rounds: count
    .max(50)
    .optional()
    .describe("Rounds for each question, the sealed one included. 2 by default; 1 for panels and `sim:noisy`."),
};

export type BoardSettings = SettingsOf<typeof boardSettings> & { seed: number; rounds: number };
