import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { centreOf } from "../agents/calibration.ts";
import { entropy } from "../belief/belief.ts";
import { scriptedModel } from "../testing/evolution.ts";
import { ledgerOf } from "../testing/files.ts";
import { runIn, sampleRows } from "../testing/runs.ts";

const agentsAt = (dir, type) => ledgerOf(dir).find((event) => event.type === type).agents;
const fileOf = (dir) => join(dir, "swarm.yaml");

test("the evolved swarm keeps its skill on another task, and leaves the run's own settings behind", async () => {
  const settings = { models: ["sim:noisy"], agents: 6, selection: { grace: 15 }, holdout: 0.1, limit: 400, seed: 7 };
  const first = await runIn(sampleRows(400), { ...settings, adversaries: { careless: 1 } });
  expect(Object.keys(parse(readFileSync(fileOf(first.dir), "utf8"))).sort()).toEqual([
    "agents",
    "models",
    "rounds",
    "selection",
  ]);

  const other = sampleRows(100).map((row) => ({ ...row, id: `other-${row.id}` }));
  const evolved = await runIn(other, { evolution: "off" }, { swarm: fileOf(first.dir) });
  const founders = await runIn(other, { ...settings, holdout: 0, evolution: "off" });
  expect(evolved.summary.collective.logLoss).toBeLessThan(0.75 * founders.summary.collective.logLoss);
});

test("priors and models come back exactly, and calibrations loosened about the same centre", async () => {
  const rows = sampleRows(150);
  const model = scriptedModel(rows, {
    lean: () => 0.4,
    rewrite: ({ caller }) => ({ text: `- "${caller.agent}": # yes` }),
  });
  const own = { models: { "own:one": model, "own:two": model } };
  const models = ["own:one", { model: "own:two", name: "second" }];
  const first = await runIn(
    rows,
    { models, elicit: "logprobs", agents: 4, rounds: 1, selection: { step: 0.04 } },
    { own },
  );
  const second = await runIn(rows.slice(0, 1), {}, { own, swarm: fileOf(first.dir) });

  const [survivors, founders] = [agentsAt(first.dir, "survivors"), agentsAt(second.dir, "phase")];
  expect(first.summary.evolution.births).toBeGreaterThan(0);
  expect(founders).toHaveLength(survivors.length);
  for (const { id, model, prior, calibration } of survivors) {
    const founder = founders.find((agent) => agent.id === id);
    expect(founder).toMatchObject({ model, prior });
    expect(centreOf(founder.calibration).sharpness / centreOf(calibration).sharpness).toBeCloseTo(1, 0);
  }
  const looseness = (agents) => agents.reduce((total, { calibration }) => total + entropy(calibration), 0);
  expect(looseness(founders)).toBeGreaterThan(looseness(survivors));
});

test("the pace of trials is kept only where it was chosen", async () => {
  const fileWith = async (selection) =>
    readFileSync(fileOf((await runIn(sampleRows(4), { models: ["sim:noisy"], selection })).dir), "utf8");
  expect(await fileWith({})).not.toContain("selection");
  expect(await fileWith({ trialEvery: 8 })).toContain("trialEvery: 8");
});
