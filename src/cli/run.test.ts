import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundledPath } from "../base/files.ts";
import { fromJsonLines, tempDir, toJsonLines } from "../testing/files.ts";
import { credence, sampleRows } from "../testing/runs.ts";
import { modelServer } from "../testing/server.ts";

const everyday = bundledPath("tasks/everyday.jsonl");

test("a run prints its table, and writes a folder that export reads", async () => {
  const { code, stdout, cwd } = await credence(["run", everyday, "--model", "sim:noisy", "--out", "first"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^[^\n]*earn(ed)? its cost: /);
  expect(stdout).toMatch(/collective +\d.*\ncalibrated leader .*\nmean .*\nvote .*\n\n150 questions, simulated agents/);
  const summary = JSON.parse(readFileSync(join(cwd, "first/summary.json"), "utf8"));
  const lines = fromJsonLines((await credence(["export", "first"], { cwd })).stdout);
  const loss = lines.reduce((total, { belief, answer }) => total - Math.log2(Math.max(belief[answer], 1e-4)), 0);
  expect(lines).toHaveLength(150);
  expect(summary.collective.logLoss).toBeCloseTo(loss / 150, 9);
  const detail = fromJsonLines((await credence(["export", "first", "--detail"], { cwd })).stdout);
  expect(detail).toHaveLength(summary.calls);
  expect(detail.filter(({ round }) => round === 0)).toHaveLength(summary.evolution.trials.calls);
});

test("the key and the address come from .env", async () => {
  const server = await modelServer();
  const cwd = tempDir({ ".env": `OPENAI_API_KEY=sk-test\nOPENAI_BASE_URL=${server.origin}/v1\n` });
  const args = ["run", everyday, "--model", "openai:test-model", "--limit", "2", "--agents", "2", "--json"];
  const { stdout } = await credence(args, { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ questions: 2, calls: 8, failedCalls: 0 });
  expect(server.calls[0].headers.authorization).toBe("Bearer sk-test");
});

const simulated = ["task.jsonl", "--model", "sim:noisy"];

test.each([
  [[...simulated, "--agnets", "3"], /Did you mean --agents/],
  [[...simulated, "--agents", "few"], /--agents.*Give a number/],
  [[...simulated, "--rounds", "0"], /rounds is 0/],
  [[...simulated, "--set", "poool=mean"], /"poool".*Did you mean "pool"/],
  [[...simulated, "--set", "pool=median"], /pool is "median".*mean/],
  [[...simulated, "--swarm", "swarm.yaml"], /swarm.yaml: agents.0.*"prier".*Did you mean "prior"/],
  [[...simulated, "--out", "."], /not empty/],
  [["missing.jsonl", "--model", "sim:noisy"], /missing.jsonl/],
  [["broken.jsonl", "--model", "sim:noisy"], /broken.jsonl.*line 2/s],
  [["task.jsonl"], /--model/],
  [["task.jsonl", "--model", "gpt-4o"], /openai:ID/],
  [["task.jsonl", "--model", "openai:gpt-4o"], /OPENAI_API_KEY/],
  [["task.jsonl", "--model", "local:nowhere.gguf"], /nowhere.gguf/],
])("run %j exits with 2, names the fix and writes nothing", async (args, message) => {
  const files = {
    "broken.jsonl": `${toJsonLines(sampleRows(1))}{"question": \n`,
    "swarm.yaml": "agents:\n  - prier: sceptic\n",
    "task.jsonl": toJsonLines(sampleRows(3)),
  };
  const { code, stdout, stderr, cwd } = await credence(["run", ...args], { cwd: tempDir(files) });
  expect(stderr).toMatch(message);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(readdirSync(cwd).sort()).toEqual(Object.keys(files));
});
