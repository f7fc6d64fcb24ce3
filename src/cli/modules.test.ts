import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempDir, toJsonLines } from "../testing/files.ts";
import { credence, sampleRows } from "../testing/runs.ts";

const module = `
import { writeFileSync } from "node:fs";
writeFileSync("loaded", "");
export const levers = () => [{ name: "one-voice", admit: ({ author }) => author.id === "a1" }];
`;

test("a swarm file's module runs only with the user's say-so, in a run and in its verification", async () => {
  const cwd = tempDir({
    "agents/lever.mjs": module,
    "agents/swarm.yaml": "models: [sim:noisy]\nagents: 4\nevolution: off\nmodules: [lever.mjs]\n",
    "task.jsonl": toJsonLines(sampleRows(10)),
  });
  const loaded = join(cwd, "loaded");
  const run = ["run", "task.jsonl", "--swarm", "agents/swarm.yaml", "--out", "out", "--json"];
  const allow = ["--allow-module", "agents/lever.mjs"];

  expect(await credence(run, { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining("--allow-module") });
  expect(existsSync(loaded)).toBe(false);

  expect(JSON.parse((await credence([...run, ...allow], { cwd })).stdout).governance.acceptedShare).toBe(0.25);
  rmSync(loaded);

  expect((await credence(["verify", "out"], { cwd })).stdout).toMatch(/Partly verified/);
  expect((await credence(["resume", "out"], { cwd })).code).toBe(2);
  expect(existsSync(loaded)).toBe(false);
  expect((await credence(["verify", "out", ...allow], { cwd })).stdout).toMatch(/^Verified/m);
});
