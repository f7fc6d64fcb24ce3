# Published benchmarks load with their own counts and answers, and their native form loads back the same.
source .ci/tools.sh
need_data
BENCHMARKS=$DATA/benchmarks node --import tsx --input-type=module <<'EOF'
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { lineupFor } from "./src/agents/lineup.ts";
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

// Small files in the shapes that are easy to misread: their answers, and what their first question must hold.
const shapes = {
  "answer-field-misnamed.jsonl": [["oak"], /^Which is a tree/],
  "answer-list-of-synonyms.jsonl": [["Christiania"], /oslo/],
  "chat-messages-input.jsonl": [["yellow"], /^Reply in a word.\s+What colour/],
  "contexts-list-dropped.json": [["no", "yes", "maybe"], /^Forty ferns.*no faster.*Did the tonic/s],
  "headerless-split-on-commas.tsv": [["12", "8", "6", "9"], /^A hen.*4 days\?$/],
  "key-as-printed-list.csv": [["70", "16"], /7 times 10/],
  "key-is-worked-solution.jsonl": [["42"], /^What is 6 times 7\?$/],
  "labels-by-line.jsonl": [["Use a towel.", "Use a knife."], /^Dry a cup/],
  "nested-questions.json": [["jar"], /^Ria hid.*Where is/s],
  "options-ans0.jsonl": [["Not known", "The cook"], /^A cook.*Who was late/s],
  "options-that-refer-shuffled.jsonl": [["以上都是", "Todas las anteriores", "A和B", "a and b", "Both 1 and 2", "A + B"], /trees/],
  "passage-in-text-dropped.jsonl": [["Tam", "red"], /^Ria is older.*youngest/s],
};
const labels = "labels-by-line.lst";
assert.deepEqual(readdirSync(pathOf("../misread")).sort(), [...Object.keys(shapes), labels].sort());
const read = {};
for (const [file, [answers, question]] of Object.entries(shapes)) {
  read[file] = await load(`../misread/${file}`, file.startsWith("labels") ? { answers: pathOf(`../misread/${labels}`) } : {});
  assert.deepEqual(read[file].rows.map(answerOf), answers, file);
  assert.match(read[file].rows[0].question, question, file);
}
assert.deepEqual(read["answer-field-misnamed.jsonl"].files[0].fields.answer, ["label"]);
assert.deepEqual(read["answer-list-of-synonyms.jsonl"].rows[0].aliases, ["Kristiania"]);
assert.deepEqual(read["contexts-list-dropped.json"].rows[0].options, ["yes", "no", "maybe"]);
assert.equal(read["options-ans0.jsonl"].rows[0].options.length, 3);
for (const row of read["options-that-refer-shuffled.jsonl"].rows) {
  for (let seed = 0; seed < 20; seed++) assert.deepEqual(lineupFor(seed, row, "a").map(({ text }) => text), row.options);
}
EOF

# Answers that come after the run grade the same 1,089 questions.
forecasts=$DATA/benchmarks/forecastbench
out=$(mktemp -d)
credence run "$forecasts/2025-10-26-llm.json" --model sim:noisy --out "$out" --json | holds "s.graded === 0"
credence report "$out" --answers "$forecasts/2025-10-26_resolution_set.json" --json | holds "s.graded === 1089"
