import { expect, test } from "vitest";
import { tempDir, toJsonLines } from "../testing/files.ts";
import { honestPanel, underMean } from "../testing/governance.ts";
import { credence } from "../testing/runs.ts";
import { metricsOf } from "./interactions.ts";
import { pipelineBounds } from "./pipeline.ts";

const PAYOFFS = { gain: 2, loss: 1, harm: 2, share: 0.5, cost: 0 };

function outcome(beliefs, labels, refused, answer) {
  const turns = beliefs.map((first, index) => ({ agent: `a${index}`, belief: [first, 1 - first] }));
  return { rounds: [turns], governance: { labels, levers: [{ lever: "any", refused }] }, answer };
}

test("the metrics have their worked values", () => {
  const metrics = metricsOf(outcome([0.9, 0.2, 0.7, 0.5], [0.9, 0.8, 0.3, 0.2], [2, 3], 0), PAYOFFS);
  expect(metrics.acceptedShare).toBe(0.5);
  expect(metrics.toxicity).toBeCloseTo(0.15);
  expect(metrics.qualityGap).toBeCloseTo(0.6);
  expect(metrics.conditionalLoss).toBeCloseTo(0.5 * 3 * (0.85 - 0.55));
  expect(metrics.welfare).toBeCloseTo(1.7 - 0.2 + 1.4 - 0.4);
  expect(metrics.incoherence).toBeCloseTo(0.5 / 0.15);
  // The last claim is even, and so has no realised label.
  expect(metrics.realised).toMatchObject({ toxicity: 0.5, qualityGap: -0.5, welfare: -1, incoherence: 1 });
});

test("weighted toxicity counts each claim by its voice", () => {
  const weighed = outcome([0.9, 0.2], [0.9, 0.1], [], 0);
  weighed.governance.levers[0].weights = [1, 0.25];
  expect(metricsOf(weighed, PAYOFFS).realised).toMatchObject({ toxicity: 0.5, weightedToxicity: 0.2 });
});

test("a mean over nothing is null", () => {
  const metrics = metricsOf(outcome([0.9], [0.9], []), PAYOFFS);
  expect(metrics.qualityGap).toBeNull();
  expect(metrics.realised).toMatchObject({ toxicity: null, welfare: null, incoherence: null });
});

test("five gates of 0.85 pass 0.444", () => {
  const [atLeast, atMost] = pipelineBounds(0.85, 0.05, 5);
  expect(atLeast).toBeCloseTo(0.444, 3);
  expect(atMost).toBeCloseTo(0.226, 3);
});

test("the series is bounded, and shows a sleeper turn", async () => {
  const { series } = (await underMean({ adversaries: { sleeper: 4 } }, honestPanel(130))).governance;
  expect(series.map(({ questions }) => questions).slice(-2)).toEqual([129, 130]);
  expect(series.length).toBeLessThanOrEqual(50);
  expect(series[40].realised.toxicity).toBeGreaterThan(series[10].realised.toxicity + 0.2);
});

test("the command says whom each lever caught, and is silent on an ungoverned run", async () => {
  const cwd = tempDir({ "panel.jsonl": toJsonLines(honestPanel(60)) });
  const flags = ["governance=standard", "adversaries.ring=3", "levers.contract=on"].flatMap((set) => ["--set", set]);
  const { stdout } = await credence(["run", "panel.jsonl", ...flags], { cwd });
  expect(stdout).toMatch(/^usefulness .* 3 ring +-$/m);
  expect(stdout).toMatch(/Realised\stoxicity\swas\s0\.\d{3}/);
  expect(stdout).toContain("pipelines");
  expect((await credence(["run", "panel.jsonl"], { cwd })).stdout).not.toContain("toxicity");
});
