import { expect, test } from "vitest";
import { runIn, sampleRows } from "../testing/runs.ts";
import { margins } from "./ratings.ts";

test("a margin is a score less the mean of the others", () => {
  expect(margins([-1, -2, -3])).toEqual([1.5, 0, -1.5]);
});

test("agents split and die within the cap, and selection lowers the loss", async () => {
  const settings = { models: ["sim:noisy"], agents: 8 };
  const evolved = (await runIn(sampleRows(500), settings)).summary;
  const fixed = (await runIn(sampleRows(500), { ...settings, evolution: "off" })).summary;
  expect(evolved.evolution.births).toBeGreaterThan(4);
  expect(evolved.evolution.population).toBeLessThanOrEqual(16);
  expect(fixed.evolution).toMatchObject({ births: 0, deaths: 0 });
  expect(evolved.collective.logLoss).toBeLessThan(fixed.collective.logLoss);
});
