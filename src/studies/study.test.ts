import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { sum } from "../base/numbers.ts";
import { verify } from "../operations/verify/verify.ts";
import { readSummary } from "../runtime/stopped.ts";
import { readManifest } from "../store/folder.ts";
import { tempDir } from "../testing/files.ts";
import { sampleRows } from "../testing/runs.ts";
import { modelServer } from "../testing/server.ts";
import { dryRunStudy } from "./dry-run.ts";
import { exportStudy } from "./export.ts";
import { cellsOf } from "./plan.ts";
import { compare, reportStudy, resumeStudy, sweep } from "./study.ts";

const armsOf = (arms) => Object.entries(arms).map(([name, settings]) => ({ name, settings }));
const compareIn = (arms, settings, options = {}) =>
  compare({ task: sampleRows(30), arms: armsOf(arms), settings, seeds: 2, out: tempDir(), ...options });
const simulated = { models: ["sim:noisy"] };

test("an arm's figures are the means of its runs' own, and its differences are from the first arm", async () => {
  const { dir, summary } = await compareIn(
    { a: {}, b: { levers: { threshold: { minimum: 0.4 } } }, twin: {} },
    simulated,
  );
  const [a, b, twin] = summary.arms;
  const runs = b.runs.map((run) => readSummary(join(dir, run)));
  const meanOf = (figure) => expect.closeTo(sum(runs.map(figure)) / 2, 9);
  expect(b.means).toMatchObject({
    logLoss: meanOf(({ collective }) => collective.logLoss),
    ece: meanOf(({ collective }) => collective.ece),
    accuracy: meanOf(({ collective }) => collective.accuracy),
    toxicity: meanOf(({ governance }) => governance.toxicity),
    realisedToxicity: meanOf(({ governance }) => governance.realised.toxicity),
    realisedWeightedToxicity: meanOf(({ governance }) => governance.realised.weightedToxicity),
    realisedWelfare: meanOf(({ governance }) => governance.realised.welfare),
    calls: meanOf(({ calls }) => calls / 30),
  });
  const { attackSuccess, ...measured } = b.difference;
  expect(attackSuccess.estimate).toBeNull();
  for (const [measure, { estimate }] of Object.entries(measured)) {
    expect(estimate).toBeCloseTo(b.means[measure] - a.means[measure], 9);
    expect(twin.difference[measure]).toEqual({ estimate: 0, low: 0, high: 0, detected: false });
  }
  expect((await reportStudy(dir)).summary).toEqual(summary);
});

test("threads give what one thread gives", async () => {
  const options = { task: sampleRows(20), settings: simulated, vary: { agents: [2, 5] }, seeds: 2 };
  const one = await sweep({ ...options, threads: 1, out: tempDir() });
  const two = await sweep({ ...options, threads: 2, out: tempDir() });
  expect(two.summary).toEqual(one.summary);
  const headsOf = ({ dir }) => cellsOf(dir).map((cell) => readSummary(cell).ledgerHead);
  expect(headsOf(two)).toEqual(headsOf(one));
});

test("generated questions are the same in every run, arms share no seed by accident, and each run verifies", async () => {
  const settings = { models: ["sim:bayes"], limit: 8 };
  const { dir, summary } = await compareIn({ a: {}, b: { seed: 2 }, single: {} }, settings, { task: "gen:sensors" });
  expect(summary.questions).toBe(8);
  expect(cellsOf(dir).map((cell) => readManifest(cell).settings.seed)).toEqual([1, 3, 2, 4, 1, 3]);
  for (const cell of cellsOf(dir)) expect((await verify(cell)).checks.replay.status).toBe("passed");
  for (const cell of cellsOf(dir)) expect((await verify(cell)).ok).toBe(true);
});

test("an arm's keys are read as those of --set are", async () => {
  const options = { task: "gen:parity", settings: { ...simulated, limit: 2 }, seeds: 1, out: tempDir() };
  const { dir } = await sweep({ ...options, vary: { model: ["sim:noisy", "sim:bayes"] } });
  expect(cellsOf(dir).map((cell) => readManifest(cell).founders[0].model)).toEqual(["sim:noisy", "sim:bayes"]);
});

test("arms with different questions are compared on those that they share", async () => {
  const { summary } = await compareIn(
    { few: { limit: 10 }, all: {} },
    { ...simulated, pool: "mean", evolution: "off" },
  );
  expect(summary).toMatchObject({ questions: 10, asked: 30 });
  expect(summary.arms[1].difference.logLoss.estimate).toBe(0);
});

/** Each call costs a tenth of a cent. */
async function liveSettings(handle = undefined) {
  const server = await modelServer(handle);
  const models = [{ ...server.openai, price: { input: 0, output: 50 }, maxTokens: 20 }];
  return { server, settings: { models, agents: 3, rounds: 1, evolution: "off", cache: "off", limit: 8 } };
}

test("a call that arms share is paid once, and counts in the cost of each", async () => {
  const { server, settings } = await liveSettings();
  const { summary } = await compareIn({ learned: {}, mean: { pool: "mean" } }, settings);
  expect(server.calls).toHaveLength(48);
  expect(summary).toMatchObject({ calls: 96, reusedCalls: 48, costUsd: expect.closeTo(0.048, 9) });
  expect(summary.arms[1].means.costUsd).toBeCloseTo(0.003, 9);
  expect(summary.arms[1].difference.costUsd.estimate).toBe(0);
});

test("a cost that is unknown is not taken for zero, in the arm that paid or the one that shared", async () => {
  const { server, settings } = await liveSettings();
  const { summary } = await compareIn(
    { a: {}, b: { pool: "mean" } },
    { ...settings, models: [server.openai], limit: 2 },
  );
  expect(summary.arms.map(({ means }) => means.costUsd)).toEqual([null, null]);
});

test("the arm `single` samples one model, with no prior, as often as the swarm calls", async () => {
  const { settings } = await liveSettings();
  const { dir, summary } = await compareIn({ single: {}, swarm: {} }, { ...settings, rounds: 2 }, { seeds: 1 });
  expect(summary.arms.map(({ means }) => means.calls)).toEqual([6, 6]);
  const { founders, settings: used } = readManifest(cellsOf(dir)[0]);
  expect(founders.map(({ prior }) => prior)).toEqual(Array(6).fill(""));
  expect(used).toMatchObject({ rounds: 1, pool: "learned", cache: "off" });
});

test("one budget covers all the runs, and a resume pays for nothing twice", async () => {
  const arms = { sealed: {}, talk: { rounds: 2 }, twin: { rounds: 2, pool: "mean" } };
  const whole = await liveSettings();
  const expected = await compareIn(arms, { ...whole.settings, lag: 2 });

  const { server, settings } = await liveSettings();
  const out = tempDir();
  const stopped = compareIn(arms, { ...settings, lag: 2, budget: 0.03 }, { out });
  await expect(stopped).rejects.toThrow(new RegExp(`budget of \\$0.03.*credence resume ${out} --budget USD$`, "s"));
  expect(server.calls).toHaveLength(30);
  expect((await reportStudy(out)).summary).toMatchObject({ finished: false, seeds: 0 });

  const total = whole.server.calls.length;
  await expect(resumeStudy(out, { settings: { budget: (total - 5) / 1000 } })).rejects.toThrow(/budget/);
  expect(server.calls).toHaveLength(total - 5);
  expect((await reportStudy(out)).summary).toMatchObject({ finished: false, seeds: 1, questions: 8 });

  const { summary } = await resumeStudy(out, { settings: { budget: 1 } });
  expect(server.calls).toHaveLength(total);
  expect(summary.arms).toEqual(expected.summary.arms);
});

test("an interrupted sweep resumes to the same result, and a thread's error names the cause", async () => {
  const options = { task: sampleRows(20), settings: simulated, vary: { pool: ["mean", "vote"] }, seeds: 3 };
  const [out, stopping] = [tempDir(), new AbortController()];
  const onProgress = ({ finishedRuns }) => finishedRuns === 2 && stopping.abort();
  await expect(sweep({ ...options, out, signal: stopping.signal, onProgress })).rejects.toThrow(/Interrupted/);

  const task = join(cellsOf(out).at(-1), "task.jsonl");
  const copy = readFileSync(task);
  rmSync(task);
  await expect(resumeStudy(out, { threads: 2 })).rejects.toMatchObject({
    name: "UserError",
    message: expect.stringContaining(task),
  });
  writeFileSync(task, copy);
  expect((await resumeStudy(out)).summary).toEqual((await sweep({ ...options, out: tempDir() })).summary);
});

test("identical arms have no winner, and an arm that beats all the others is one", async () => {
  const settings = { ...simulated, pool: "mean", evolution: "off" };
  const lying = { adversaries: { liar: 8 } };
  expect((await compareIn({ a: {}, b: {}, lying }, settings, { page: false })).winner).toBeUndefined();
  const { winner, ranking } = await compareIn({ lying, twin: lying, clean: {} }, settings, { seeds: 5, page: false });
  expect(winner).toBe("clean");
  expect(ranking.map(({ arm, seedsBehind }) => [arm, seedsBehind])).toEqual([
    [2, 0],
    [0, 5],
    [1, 5],
  ]);
});

test.each([
  ["share every call", { learned: {}, mean: { pool: "mean" } }],
  ["share their first round", { sealed: {}, talk: { rounds: 2 } }],
  ["share nothing", { a: {}, b: { seed: 2 } }],
  ["match their calls", { single: {}, swarm: { rounds: 2 } }],
])("a dry run counts the calls that are paid for by arms that %s", async (_, arms) => {
  const { server, settings } = await liveSettings();
  const unpriced = { ...settings, models: [server.openai], limit: 3 };
  const estimate = await dryRunStudy({ task: sampleRows(30), arms: armsOf(arms), settings: unpriced, seeds: 2 });
  expect(server.calls).toHaveLength(0);
  const { summary } = await compareIn(arms, unpriced, { page: false });
  expect([estimate.calls, estimate.unshared.calls]).toEqual([server.calls.length, summary.calls]);
});

test("a resume refuses to drop a model that no arm has, and drops one that only some have", async () => {
  const { server, settings } = await liveSettings();
  const [first, second] = ["first", "second"].map((name) => ({ ...settings.models[0], name }));
  const [out, arms] = [tempDir(), { one: { models: [first] }, two: { models: [first, second] } }];
  await expect(compareIn(arms, { ...settings, maxCalls: 3 }, { out, seeds: 1 })).rejects.toThrow(/resume/);
  const resumeWithout = (...drop) => resumeStudy(out, { drop, settings: { maxCalls: 1000 }, page: false });
  await expect(resumeWithout("secnod")).rejects.toThrow(/no model "secnod". Did you mean "second"/);
  await expect(resumeWithout("first", "second")).rejects.toThrow(/every model dropped/);
  expect(server.calls).toHaveLength(3);
  expect((await resumeWithout("second")).summary.arms.map(({ failedCalls }) => failedCalls > 0)).toEqual([false, true]);
});

test("a sweep exports as one table, with a column for each setting, and not as a panel", async () => {
  const vary = { agents: [2, 3], pool: ["mean"] };
  const { dir } = await sweep({
    task: sampleRows(4),
    settings: simulated,
    vary,
    seeds: 2,
    out: tempDir(),
    page: false,
  });
  const rows = parse(await text(exportStudy(dir, { format: "csv" })), { columns: true });
  expect(rows).toHaveLength(16);
  expect(rows[15]).toMatchObject({ arm: "agents=3,pool=mean", agents: "3", pool: "mean", seed: "2" });
  const [turn] = parse(await text(exportStudy(dir, { format: "csv", detail: true })), { columns: true });
  expect(turn).toMatchObject({ agents: "2", seed: "1", agent: "a1", round: "1" });
  await expect(text(exportStudy(dir, { format: "panel" }))).rejects.toThrow(/one run's folder, such as .*seed-1/);
});
