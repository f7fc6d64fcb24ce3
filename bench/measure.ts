// What the benchmarks share: each contender runs as a process of its own, start-up included.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { bundledPath } from "../src/base/files.ts";

export interface Cost {
  wallS: number;
  cpuS: number;
  peakMb: number;
  stdout: string;
}

export const COMMAND = bundledPath("dist/cli/main.js");

const scratch = mkdtempSync(join(tmpdir(), "credence-bench-"));
process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function scratchFolder(): string {
  return mkdtempSync(join(scratch, "run-"));
}

/** Writes a task of four-option questions, and returns its path. */
export function syntheticTask(questions: number): string {
  const path = join(scratchFolder(), "task.jsonl");
  const options = ["amber", "blue", "coral", "denim"];
  const rowOf = (_: unknown, id: number): string =>
    JSON.stringify({ id: `q${id}`, question: `Which colour is tile ${id}?`, options, answer: id % 4 });
  writeFileSync(path, Array.from({ length: questions }, rowOf).join("\n"));
  return path;
}

const REPORT_USAGE = `data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;

export const node = (...args: string[]): string[] => [process.execPath, "--import", REPORT_USAGE, ...args];

export function measureNode(args: string[], env?: Record<string, string>): Promise<Cost> {
  return measure(node(...args), env);
}

/** Runs a program that ends by writing its usage to standard error, as Node's `process.resourceUsage()` has it. */
export async function measure([program, ...args]: string[], env: Record<string, string> = {}): Promise<Cost> {
  const options = { env: { ...process.env, XDG_CACHE_HOME: scratchFolder(), ...env }, maxBuffer: 2 ** 29 };
  const start = performance.now();
  const { stdout, stderr } = await promisify(execFile)(program, args, options);
  const wallS = (performance.now() - start) / 1000;
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split("\n").at(-1) ?? "");
  return { wallS, cpuS: (userCPUTime + systemCPUTime) / 1e6, peakMb: maxRSS / 1024, stdout };
}

/** Prints a figure beside its target. A miss makes the exit code 1. */
export function check(name: string, value: number, target: { atMost: number } | { atLeast: number }): void {
  const isMet = "atMost" in target ? value <= target.atMost : value >= target.atLeast;
  const bound = "atMost" in target ? `at most ${target.atMost}` : `at least ${target.atLeast}`;
  console.log(`${isMet ? "met   " : "MISSED"}  ${name}: ${value.toFixed(2)} (${bound})`);
  if (!isMet) process.exitCode = 1;
}
