# Published benchmarks load with their own counts and answers, and their native form loads back the same.
source .ci/tools.sh
need_data
BENCHMARKS=$DATA/benchmarks node --input-type=module <<'EOF'
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inspectTask } from "./dist/index.js";

const pathOf = (file) => `${process.env.BENCHMARKS}/${file}`;
const answerOf = ({ options, answer }) => (options ? options[answer] : answer);
async function load(file, settings) {
  const task = await inspectTask(pathOf(file), { settings });
  assert.deepEqual((await inspectTask(JSON.parse(JSON.stringify(task.rows)))).rows, task.rows, file);
  return task;
}

for (const { file, rows: count, brokenRows, firstAnswers, lastAnswer } of JSON.parse(readFileSync(pathOf("expected.json")))) {
  const { rows, skipped } = await load(file);
  assert.deepEqual(skipped.map(({ place }) => Number(/\d+$/.exec(place)) - 1), brokenRows, file);
  assert.equal(rows.length, count - brokenRows.length, file);
  assert.deepEqual([...rows.slice(0, 3), rows.at(-1)].map(answerOf), [...firstAnswers, lastAnswer], file);
  assert.ok(rows.every(({ answer }) => answer !== undefined), file);
}

const open = await load("commonsenseqa/test_rand_split_no_answers.head20.jsonl");
assert.equal(open.rows.filter(({ options, answer }) => options && answer === undefined).length, 20);
assert.equal(new Set((await load("bbh")).rows.map(({ topic }) => topic)).size, 6);

const answers = pathOf("forecastbench/2025-10-26_resolution_set.json");
const resolved = JSON.parse(readFileSync(answers)).resolutions.filter((row) => row.resolved);
const { rows } = await load("forecastbench/2025-10-26-llm.json", { answers });
assert.equal(rows.length, 1089);
assert.equal(rows.filter((row) => answerOf(row) === "yes").length, resolved.filter((row) => row.resolved_to === 1).length);
assert.ok(rows.every(({ question }) => !/\{\w+_date\}/.test(question)));
EOF

# Answers that come after the run grade the same 1,089 questions.
forecasts=$DATA/benchmarks/forecastbench
out=$(mktemp -d)
credence run "$forecasts/2025-10-26-llm.json" --model sim:noisy --out "$out" --json | holds "s.graded === 0"
credence report "$out" --answers "$forecasts/2025-10-26_resolution_set.json" --json | holds "s.graded === 1089"
