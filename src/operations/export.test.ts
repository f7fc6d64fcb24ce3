import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { fromJsonLines, tempDir } from "../testing/files.ts";
import { credence, runIn, sampleRows } from "../testing/runs.ts";
import { modelServer } from "../testing/server.ts";
import { exportRun } from "./export.ts";

const awkward = JSON.parse(`[
  {"id": "=1+1", "topic": "a,\\"b\\"\\nc", "options": ["@SUM(A1)", "no"], "answer": 0, "beliefs": {"constructor": [1, 0]}},
  {"id": "q2", "options": ["x", "y", "-2+3"], "beliefs": {"constructor": [0, 0, 1], "+bob": [0, 0.5, 0.5]}}
]`);

test("CSV keeps text as text, and has a column for the most options", async () => {
  const { dir } = await runIn(awkward, { order: "file", pool: "mean" });
  const csv = async (detail) => parse(await text(exportRun(dir, { format: "csv", detail })));
  expect(await csv(false)).toEqual([
    [
      "id",
      "topic",
      "answer",
      "calls",
      "choice",
      "belief0",
      "belief1",
      "belief2",
      "prediction",
      "confidence",
      "correct",
    ],
    ["'=1+1", 'a,"b"\nc', "0", "1", "'@SUM(A1)", "1", "0", "", "'@SUM(A1)", "1", "true"],
    ["q2", "", "", "2", "'-2+3", "0", "0.25", "0.75", "'-2+3", "0.75", ""],
  ]);
  expect((await csv(true)).map((cells) => cells[1])).toEqual(["agent", "constructor", "constructor", "'+bob"]);
  expect(fromJsonLines(await text(exportRun(dir, { format: "panel" })))).toEqual(awkward);
});

test("a live run's panel replays its sealed beliefs, with no call to a model", async () => {
  const { openai, calls } = await modelServer();
  const models = [{ model: "openai:m", baseUrl: openai.baseUrl, elicit: "stated" }];
  const live = await runIn(sampleRows(12), { models, agents: 3, rounds: 1, evolution: "off" });
  const { stdout } = await credence(["export", live.dir, "--format", "panel"]);
  const made = calls.length;
  const { summary } = await runIn(join(tempDir({ "panel.jsonl": stdout }), "panel.jsonl"), { order: "file" });
  expect(summary.collective.logLoss).toBeCloseTo(live.summary.collective.logLoss, 4);
  expect(summary.baselines.mean.logLoss).toBeCloseTo(live.summary.baselines.mean.logLoss, 4);
  expect(calls).toHaveLength(made);
  expect(stdout).not.toContain("Which colour");
});

test("a panel keeps the tokens and prices of the rounds that it holds, through a second export too", async () => {
  const { openai } = await modelServer();
  const models = [{ ...openai, price: { input: 10, output: 50 } }];
  const live = await runIn(sampleRows(4), { models, agents: 2, rounds: 2, evolution: "off" });
  const panelOf = async (dir, detail) => fromJsonLines(await text(exportRun(dir, { format: "panel", detail })));
  const [sealed, whole] = [await panelOf(live.dir, false), await panelOf(live.dir, true)];
  expect(sealed[0].usage.a1).toEqual({ inputTokens: 100, outputTokens: 20, costUsd: 0.002 });
  const replayed = await runIn(whole, { order: "file" });
  expect(replayed.summary.priced.costUsd).toBeCloseTo(live.summary.costUsd, 9);
  expect((await panelOf(replayed.dir, true)).map(({ usage }) => usage)).toEqual(whole.map(({ usage }) => usage));
});

test.each([
  [{ format: "xlsx" }, /Give jsonl, csv or panel/],
  [{ format: "panel", detail: true }, /Leave out --detail/],
])("%j is refused", async (options, message) => {
  const { dir } = await runIn(awkward, {});
  await expect(text(exportRun(dir, options))).rejects.toThrow(message);
});
