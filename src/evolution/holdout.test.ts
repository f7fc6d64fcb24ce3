import { expect, test } from "vitest";
import { FOUNDER_CALIBRATION } from "../agents/calibration.ts";
import { foundersOf, scriptedModel, simulate } from "../testing/evolution.ts";
import { ledgerOf, tempDir, toJsonLines } from "../testing/files.ts";
import { credence, runIn, sampleRows } from "../testing/runs.ts";

const noisy = { models: ["sim:noisy"], agents: 12, rounds: 1, holdout: 0.3 };
const gainOf = ({ holdout }) => 1 - holdout.evolved.logLoss / holdout.founders.logLoss;

test("evolved agents beat the founders on held-out questions, and selection by lot does not", async () => {
  const { summary } = await runIn(sampleRows(1000), { ...noisy, seed: 4 });
  const { births, populationRange, holdout } = summary.evolution;
  expect(summary.questions).toBe(1000);
  expect(holdout.questions).toBe(300);
  expect(births).toBeGreaterThanOrEqual(10);
  expect(populationRange.least).toBeGreaterThanOrEqual(6);
  expect(populationRange.most).toBeLessThanOrEqual(24);
  expect(gainOf(summary.evolution)).toBeGreaterThan(0.35);
  expect(holdout.difference.logLoss.estimate).toBeCloseTo(holdout.evolved.logLoss - holdout.founders.logLoss, 9);
  expect(holdout.difference.logLoss.high).toBeLessThan(0);

  const control = await simulate(1000, { ...noisy, seed: 4, evolution: "random" });
  expect(control.births).toBeGreaterThanOrEqual(10);
  expect(gainOf(control)).toBeLessThan(gainOf(summary.evolution) / 2);
});

test("both sides start afresh and stay as they are, so without evolution they score alike", async () => {
  const { summary } = await runIn(sampleRows(100), { ...noisy, evolution: "off" });
  expect(summary.evolution.holdout.difference.logLoss.estimate).toBeCloseTo(0, 9);

  // So many die here that the dead must make up the evolved agents' number.
  const agents = [0.1, 2].flatMap((skill) => foundersOf("sim:noisy", 6, { skill, sharpness: 1 }));
  const { dir } = await runIn(sampleRows(200), { ...noisy, agents, selection: { dieAt: 0.49, trialShare: 0 } });
  const ledger = ledgerOf(dir);
  expect(ledger.find(({ type }) => type === "survivors").agents.length).toBeLessThan(12);
  const heldOut = ledger.slice(ledger.findIndex(({ phase }) => phase === "founders"));
  expect(heldOut.filter(({ type }) => type === "birth" || type === "death")).toEqual([]);
  const sides = heldOut.filter(({ type }) => type === "phase");
  expect(sides.map(({ agents }) => agents.length)).toEqual([12, 12]);
  for (const agent of sides.flatMap(({ agents }) => agents)) {
    expect(agent).toMatchObject({ calibration: FOUNDER_CALIBRATION, rating: 0.5 });
  }
});

test("no held-out question or answer reaches a mutation, or the choice of the best", async () => {
  const rows = sampleRows(60);
  async function breedingWith(task) {
    const model = scriptedModel(rows, { rewrite: ({ caller }) => ({ text: `Lesson of ${caller.agent}.` }) });
    const settings = {
      models: ["own:m"],
      elicit: "logprobs",
      rounds: 1,
      order: "file",
      holdout: 0.5,
      lag: 8,
      cache: "off",
    };
    const { summary } = await runIn(
      task,
      { ...settings, selection: { step: 0.2, grace: 5 } },
      { own: { models: { "own:m": model } } },
    );
    return { prompts: model.mutations().map(({ user }) => user), best: summary.evolution.holdout.agents };
  }
  const breeding = await breedingWith(rows);
  expect(breeding.prompts.join()).toMatch(/tile \d/);
  expect(breeding.prompts.join()).not.toMatch(/tile [345]\d/);
  expect(await breedingWith(rows.map((row, at) => (at < 30 ? row : { ...row, answer: 0 })))).toEqual(breeding);
});

test("the command prints the holdout, and refuses one that leaves a part empty", async () => {
  const cwd = tempDir({ "task.jsonl": toJsonLines(sampleRows(40)) });
  const command = (share) =>
    credence(["run", "task.jsonl", "--model", "sim:noisy", "--set", `holdout=${share}`, "--set", "selection.grace=4"], {
      cwd,
    });
  expect((await command(0.25)).stdout).toMatch(/Too few questions were held out.*On\s10\sheld-out.*founders/s);
  expect(await command(0.001)).toMatchObject({ code: 2, stderr: expect.stringContaining("to hold out") });
});
