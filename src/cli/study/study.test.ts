import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { fromJsonLines, tempDir, toJsonLines } from "../../testing/files.ts";
import { credence, sampleRows } from "../../testing/runs.ts";
import { modelServer } from "../../testing/server.ts";
import { armsTable } from "./arms-table.ts";

const files = { "task.jsonl": toJsonLines(sampleRows(40)) };
const simulated = ["task.jsonl", "--model", "sim:noisy"];

test("compare leads with its verdict, and report and export give the same figures", async () => {
  const arms = ["--arm", "clean", "--arm", "lied to:adversaries.liar=6", "--arm", "redrawn:seed=2"];
  const args = ["compare", ...simulated, "--set", "pool=mean", ...arms, "--out", "out"];
  const { code, stdout, cwd } = await credence(args, { cwd: tempDir(files) });
  expect(code).toBe(0);
  expect(stdout).toMatch(/^No clear winner between “(clean|redrawn)” and “(clean|redrawn)”.\n/);
  expect(stdout).toMatch(/did\sbeat\s1\sof\sthe\s2\sothers/);
  expect(stdout).toMatch(/\nredrawn +\S+ +\S+ ± [\d.]+ /);
  expect(stdout).toMatch(/about\s[\d,]+\squestions\sand\s[\d,]+\sseeds\swould\ssettle/);
  expect(stdout).toMatch(/3 arms of simulated agents, 5 seeds, 40 questions/);
  expect(stdout).not.toMatch(/.{81}|cost|failed/);
  const [, { name, collective, difference }] = JSON.parse(
    (await credence(["report", "out", "--json"], { cwd })).stdout,
  ).arms;
  const { estimate, high } = difference.logLoss;
  expect(name).toBe("lied to");
  expect(stdout).toContain(collective.logLoss.toFixed(3));
  expect(stdout).toContain(`+${estimate.toFixed(3)} ± ${(high - estimate).toFixed(3)}*`);

  const lines = fromJsonLines((await credence(["export", "out"], { cwd })).stdout).filter(({ arm }) => arm === name);
  expect(lines).toHaveLength(200);
  expect(lines.filter(({ correct }) => correct).length / 200).toBeCloseTo(collective.accuracy, 9);
  const commitments = JSON.parse((await credence(["export", "out", "--commitments"], { cwd })).stdout);
  expect(commitments[14]).toMatchObject({ arm: "redrawn", seed: 10, finished: true });
});

test("sweep prints its best points, and which settings matter", async () => {
  const vary = ["--vary", "levers.threshold.minimum=0,0.01,0.02,1", "--set", "pool=geometric"];
  const args = ["sweep", "gen:sensors", "--model", "sim:bayes", "--limit", "60", "--rounds", "1", "--seeds", "1"];
  const stdout = (await credence([...args, ...vary])).stdout.replace(/\s+/g, " ");
  expect(stdout).toMatch(/^No clear winner among “minimum=0”, “minimum=0.01” and “minimum=0.02”/);
  expect(stdout).toMatch(/Log-loss depends on levers.threshold.minimum. The sweep found \d jumps?/);
  expect(stdout).toMatch(/minimum log-loss less top row accuracy .* 1 \S+ \+\S+ ± \S+\*/);
  expect(stdout).toMatch(/With one seed/);
});

test("names too long for the table follow it in full", () => {
  const names = ["on", "off"].map((end) => `${"a long name ".repeat(6)}${end}`);
  const text = armsTable({ header: ["arm"], rows: names.map((name) => [name]) }, ["log-loss"], [["0.100"], ["0.200"]]);
  expect(text.split("\n")).toEqual(["   log-loss", "1     0.100", "2     0.200", `1: ${names[0]}`, `2: ${names[1]}`]);
});

test.each([[["compare", "--arm", "a", "--arm", "b:pool=mean"]], [["sweep", "--vary", "pool=learned,mean"]]])(
  "%j --dry-run needs no key, and writes nothing",
  async (args) => {
    const swarm = ["--model", "openai:gpt-4o", "--agents", "2", "--rounds", "1", "--set", "evolution=off"];
    const { stdout, cwd } = await credence([...args, "task.jsonl", ...swarm, "--dry-run"], { cwd: tempDir(files) });
    expect(stdout.replace(/\s+/g, " ")).toMatch(
      /2 arms, 3 seeds, about 240 calls and \$.*none shared, it would be 480 calls/,
    );
    expect(readdirSync(cwd)).toEqual(["task.jsonl"]);
  },
);

test.each([
  [["compare", "--arm", "a"], /at least two arms/],
  [["compare", "--arm", "a", "--arm", "a"], /Two arms are called "a"/],
  [["compare", "--arm", "a", "--arm", "pool=mean"], /NAME:KEY=VALUE/],
  [["compare", "--arm", "a", "--arm", "b:poool=mean"], /Arm "b".*Did you mean "pool"/],
  [["compare", "--arm", "a", "--arm", "b:budget=1"], /Arm "b".*one for all/],
  [["compare", "--arm", "a", "--arm", "b:models=[anthropic:x]"], /Arm "b".*ANTHROPIC_API_KEY/],
  [["sweep", "--vary", "agents=2,3", "--seeds", "0"], /--seeds is 0/],
  [["sweep", "--vary", "agents=2,0"], /Arm "agents=0"/],
])("%j exits with 2 before any call, and writes nothing", async ([command, ...args], message) => {
  const server = await modelServer();
  const env = { OPENAI_BASE_URL: `${server.origin}/v1` };
  const { code, stderr, cwd } = await credence([command, "task.jsonl", "--model", "openai:test-model", ...args], {
    cwd: tempDir(files),
    env,
  });
  expect(stderr).toMatch(message);
  expect({ code, calls: server.calls.length, files: readdirSync(cwd) }).toEqual({
    code: 2,
    calls: 0,
    files: ["task.jsonl"],
  });
});
