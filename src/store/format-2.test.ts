import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundledPath } from "../base/files.ts";
import { report } from "../operations/report.ts";
import { resume } from "../operations/resume.ts";
import { verify } from "../operations/verify/verify.ts";
import { copyOf, editText, textOf } from "../testing/folders.ts";
import { scriptedModel } from "../testing/scripted-model.ts";

// Every release must read this folder. Never make it again to mend a test: folders like it are out there.
const dir = bundledPath("src/store/fixtures/format-2");
const saved = JSON.parse(textOf(dir, "summary.json"));
const own = { models: { scripted: scriptedModel } };

test("a folder of format 2 passes every check, the replay among them, and gives the same figures", async () => {
  const copy = copyOf(dir);
  const { ok, checks } = await verify(copy);
  expect(ok).toBe(true);
  expect(checks).toMatchObject({ replay: { status: "passed" }, summary: { status: "passed" } });
  const { summary } = await report(copy);
  expect(summary.collective.logLoss).toBeCloseTo(saved.collective.logLoss, 9);
  expect(summary.evolution.births).toBe(4);
});

test("one that was cut short goes on to the same ledger", async () => {
  const copy = copyOf(dir);
  editText(copy, "ledger.jsonl", (text) => text.slice(0, text.indexOf("\n", text.length / 3) + 1));
  for (const name of ["summary.json", "snapshot.json"]) rmSync(join(copy, name));
  expect((await resume(copy, { own, page: false })).summary.ledgerHead).toBe(saved.ledgerHead);
});
