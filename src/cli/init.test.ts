import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempDir } from "../testing/files.ts";
import { credence } from "../testing/runs.ts";
import { modelServer, promptOf } from "../testing/server.ts";

test("init makes a project whose edited prompts reach the model, and never overwrites", async () => {
  const cwd = tempDir({ ".env.example": "MINE=1\n" });
  expect((await credence(["init"], { cwd })).code).toBe(0);
  writeFileSync(join(cwd, "prompts/system.md"), "You are a lighthouse keeper. {{prior}}");
  expect((await credence(["init"], { cwd })).stdout).toMatch(/Wrote 0 files/);
  expect(readFileSync(join(cwd, ".env.example"), "utf8")).toBe("MINE=1\n");

  const server = await modelServer();
  const env = { OPENAI_BASE_URL: server.openai.baseUrl };
  const args = ["run", "tasks/everyday.jsonl", "--model", "openai:test-model", "--limit", "1", "--agents", "1"];
  expect((await credence(args, { cwd, env })).code).toBe(0);
  expect(promptOf(server.calls.at(-1).body)).toMatch(/lighthouse keeper/);
});
