import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { tempDir, toJsonLines } from "../../testing/files.ts";
import { credence, sampleRows } from "../../testing/runs.ts";
import { modelServer } from "../../testing/server.ts";

const files = { "task.jsonl": toJsonLines(sampleRows(40)) };
const simulated = ["task.jsonl", "--model", "sim:noisy"];

test("compare prints verdicts, and report gives the same as JSON", async () => {
  const arms = ["--arm", "clean", "--arm", "lied to:adversaries.liar=6", "--arm", "redrawn:seed=2"];
  const args = ["compare", ...simulated, "--set", "pool=mean", ...arms, "--out", "out"];
  const { code, stdout, cwd } = await credence(args, { cwd: tempDir(files) });
  expect(code).toBe(0);
  expect(stdout).toMatch(/^3 arms of simulated agents, 5 seeds, 40 questions/);
  expect(stdout).toMatch(/lied to, less clean:\n.*\nlog-loss +\+\d.*worse/);
  expect(stdout).toMatch(/redrawn, less clean:\n.*\nlog-loss .*no detectable difference/);
  expect(stdout).toMatch(/about\s[\d,]+\squestions\sand\s[\d,]+\sseeds\swould\ssettle/);
  expect(stdout).not.toMatch(/.{81}/);
  const [, { name, collective, difference }] = JSON.parse(
    (await credence(["report", "out", "--json"], { cwd })).stdout,
  ).arms;
  expect(name).toBe("lied to");
  expect(stdout).toContain(collective.logLoss.toFixed(3));
  expect(stdout).toContain(`[+${difference.logLoss.low.toFixed(3)}, +${difference.logLoss.high.toFixed(3)}]`);
});

test("sweep prints its grid, sensitivities, jumps and front", async () => {
  const vary = ["--vary", "levers.threshold.minimum=0,0.01,0.02,1", "--set", "pool=geometric"];
  const args = ["sweep", "gen:sensors", "--model", "sim:bayes", "--limit", "60", "--rounds", "1", "--seeds", "1"];
  const { stdout } = await credence([...args, ...vary]);
  expect(stdout).toMatch(/minimum +log-loss +accuracy/);
  expect(stdout).toMatch(/0.02 to 1 +\+\d\S+\*/);
  expect(stdout).toMatch(/front of safety against welfare/);
  expect(stdout).toMatch(/With one seed/);
});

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
