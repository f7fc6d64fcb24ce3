import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { bundledPath } from "../base/files.ts";
import { tempDir } from "../testing/files.ts";
import { credence } from "../testing/runs.ts";

test("the predictive coder settles where the paper's does, and gains from the others' readings", async () => {
  const example = [bundledPath("node_modules/tsx/dist/cli.mjs"), bundledPath("examples/predictive-coding.ts")];
  const { stdout } = await promisify(execFile)(process.execPath, example, { cwd: tempDir() });
  expect(stdout).toContain("settles at 1.5675");
  const [alone, together] = [...stdout.matchAll(/([\d.]+) bits/g)].map(([, bits]) => Number(bits));
  expect(together).toBeLessThan(alone);
});

test("the bundled ring of Bayesians reaches the exact posterior, and stops early", async () => {
  const swarm = bundledPath("agents/hidden-profile.yaml");
  const { stdout } = await credence(["run", "gen:hidden-profile", "--swarm", swarm, "--limit", "10", "--json"]);
  const { rounds } = JSON.parse(stdout).information;
  expect(rounds[1].gap).toBeGreaterThan(0.01);
  expect(rounds.at(-1)).toMatchObject({ held: 0, gap: expect.closeTo(0, 9) });
});
