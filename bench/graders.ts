// Graders against files of {key, reply, right}: tsx bench/graders.ts [--grader NAME] FILE...
//   --python PATH   also marks them with Math-Verify, from a Python that has it
//   --judge SPEC    with --grader judge. --sample N draws N cases a file, for at most N calls.
//   --misses        prints each disagreement

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { randomStream, shuffled } from "../src/base/random.ts";
import { exportRun, run } from "../src/index.ts";

const text = { type: "string" } as const;
const { values, positionals } = parseArgs({
  options: { grader: text, python: text, judge: text, sample: text, misses: { type: "boolean" } },
  allowPositionals: true,
});

interface Case {
  question?: string;
  key: string | string[];
  reply: string;
  right: boolean;
}

/** Through a run of a panel with one agent, so that these are the marks that a user would get. */
async function marksOf(cases: readonly Case[]): Promise<boolean[]> {
  const task = cases.map(({ question, key, reply }, id) => {
    const [answer, ...aliases] = [key].flat();
    return { id: `${id}`, question, answer, aliases, replies: { model: reply } };
  });
  const folder = mkdtempSync(join(tmpdir(), "credence-"));
  try {
    const settings = { grader: values.grader, judge: values.judge, order: "file" } as const;
    const { dir } = await run({ task, settings, out: join(folder, "run"), page: false });
    const marks: boolean[] = [];
    for await (const line of exportRun(dir)) marks.push(JSON.parse(line).correct);
    return marks;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function agreement(cases: readonly Case[], marks: readonly boolean[]) {
  const count = (right: boolean, mark: boolean): number =>
    cases.filter((one, at) => one.right === right && marks[at] === mark).length;
  const [found, missed, passed] = [count(true, true), count(true, false), count(false, true)];
  return { agreement: 1 - (missed + passed) / cases.length, rightFound: found / (found + missed), wrongPassed: passed };
}

const results = [];
for (const file of positionals) {
  const all: Case[] = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const cases = values.sample ? shuffled(all, randomStream(1, "sample")).slice(0, Number(values.sample)) : all;
  const marks = await marksOf(cases);
  if (values.misses) console.error(cases.filter(({ right }, at) => right !== marks[at]));
  const input = cases.map((one) => JSON.stringify(one)).join("\n");
  const peer =
    values.python &&
    JSON.parse(execFileSync(values.python, ["bench/peers/math_verify_marks.py"], { input }).toString());
  results.push({
    file,
    cases: cases.length,
    ...agreement(cases, marks),
    mathVerify: peer && agreement(cases, peer.marks),
  });
}
console.log(JSON.stringify(results));
