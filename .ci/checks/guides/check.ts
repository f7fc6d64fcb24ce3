/**
 * Runs the commands that pages show, after `npm run build`:
 *
 *     npx tsx .ci/checks/guides/check.ts [--print] PAGE...
 *
 * Each page gets a fresh folder, in which `credence init` has run and programs can import the library.
 *
 * - In a `console` block, a line that starts with `$ ` is a command. Each runs in a shell of its own. It must succeed,
 *   and print the lines shown under it. To show a failure, end the command with `; echo $?`.
 * - A block that opens with, say, `yaml title="agents/mine.yaml"` is saved as that file. A here-document works too.
 * - A command that ends in `&` is left running once it has printed the lines shown. `kill %1` stops it.
 *
 * `--print` prints every command's real output.
 */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { mockProviders } from "./mock.ts";
import { type Command, firstMissing, type Step, stepsOf } from "./steps.ts";

const CHECKOUT = resolve(import.meta.dirname, "../../..");
const TIMEOUT_MS = 120_000;

const { values: flags, positionals: pages } = parseArgs({
  options: { print: { type: "boolean" } },
  allowPositionals: true,
});
const providers = await mockProviders();

interface Job {
  shell: ChildProcess;
  output: string;
  /** The exit code, or the signal that ended it. */
  ended: Promise<number | string>;
}

function newFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "credence-guide-"));
  mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
  symlinkSync(CHECKOUT, join(folder, "node_modules/credence-swarm"));
  const command = `#!/bin/sh\nexec node "${CHECKOUT}/dist/cli/main.js" "$@"\n`;
  writeFileSync(join(folder, "node_modules/.bin/credence"), command, { mode: 0o755 });
  return folder;
}

/** The shell gets none of the caller's keys or caches. */
function start(text: string, folder: string): Job {
  const env = { ...providers, HOME: folder, PATH: `${folder}/node_modules/.bin:${process.env.PATH}` };
  const shell = spawn("bash", ["-o", "pipefail", "-c", `exec 2>&1 </dev/null\n${text}`], {
    cwd: folder,
    env,
    stdio: ["ignore", "pipe", "inherit"],
    timeout: TIMEOUT_MS,
  });
  const job = { shell, output: "", ended: once(shell, "close").then(([code, signal]) => code ?? signal) };
  shell.stdout.setEncoding("utf8").on("data", (chunk) => {
    job.output += chunk;
  });
  return job;
}

function untilPrinted(job: Job, shown: readonly string[]): Promise<0> {
  return new Promise((resolve) => {
    job.shell.stdout?.on("data", () => firstMissing(shown, job.output) === undefined && resolve(0));
  });
}

/** Runs a page's steps up to its first fault, which it gives. */
async function faultOf(steps: readonly Step[], folder: string): Promise<string | undefined> {
  let background: Job | undefined;

  async function run({ text, shown }: Command): Promise<[Job, number | string]> {
    if (text.endsWith(" &")) {
      background?.shell.kill();
      background = start(`exec ${text.slice(0, -2)}`, folder);
      return [background, await Promise.race([untilPrinted(background, shown), background.ended])];
    }
    const job = text === "kill %1" && background ? background : start(text, folder);
    if (job === background) job.shell.kill();
    return [job, await job.ended];
  }

  try {
    for (const step of steps) {
      if ("path" in step) {
        mkdirSync(dirname(join(folder, step.path)), { recursive: true });
        writeFileSync(join(folder, step.path), step.content);
        continue;
      }
      const [{ output }, code] = await run(step);
      const transcript = `$ ${step.text}\n${output}`;
      const missing = firstMissing(step.shown, output);
      if (code !== 0) return `this command ended with ${code}.\n${transcript}`;
      if (missing !== undefined) return `this line was not printed where it is shown:\n${missing}\n\n${transcript}`;
      if (flags.print) console.log(transcript);
    }
  } finally {
    background?.shell.kill();
    await background?.ended;
  }
}

for (const page of pages) {
  const steps = stepsOf(readFileSync(page, "utf8"));
  const commands = steps.filter((step) => "text" in step).length;
  if (commands === 0) continue;
  const folder = newFolder();
  const fault = await faultOf([{ text: "credence init >/dev/null", shown: [] }, ...steps], folder);
  rmSync(folder, { recursive: true });
  console.log(fault ? `FAILED ${page}: ${fault}` : `ok ${page} (${commands} run)`);
  if (fault) process.exitCode = 1;
}
