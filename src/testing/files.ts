import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";

const root = mkdtempSync(join(tmpdir(), "credence-test-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** A new folder that holds these files, and is removed after the test file has run. */
export function tempDir(files = {}) {
  const dir = mkdtempSync(join(root, "t-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

export const toJsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

export const fromJsonLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export const ledgerOf = (dir) => fromJsonLines(readFileSync(join(dir, "ledger.jsonl"), "utf8"));
