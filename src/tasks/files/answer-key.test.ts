import fc from "fast-check";
import { expect, test } from "vitest";
import { sampleRows } from "../../testing/runs.ts";
import { answersOf, readFile } from "../../testing/tasks.ts";
import { readTask } from "./read.ts";

const sheet = (options, answers) =>
  `question,A,B,C,answer\n${answers.map((answer) => `Which?,${options},${answer}\n`).join("")}`;

test.each([
  ["x,y,z", ["a", "(B)", "C.", "y"], ["x", "y", "z", "y"]],
  ["x,y,z", [0, 1, "2.0"], ["x", "y", "z"]],
  ["x,y,z", [1, 3], ["x", "z"]],
  ["None,NA,0", ["None", "NA", "0"], ["None", "NA", "0"]],
  ["2,1,30", [1, 30], ["1", "30"]],
  ["B,A,O", ["A", "C"], ["B", "O"]],
  ["B,A,O", ["A", "O"], ["A", "O"]],
  ["Aa,aa,AA", ["aa", "AA"], ["aa", "AA"]],
  ["Yes,No,", ["TRUE", "FALSE"], ["Yes", "No"]],
  ['"1,000",20,30', ["1000.0"], ["1,000"]],
  ["x,,z", ["C"], ["z"]],
  ["x,x,z", ["B", "C"], ["x", "z"]],
])("among %s, the answers %j", async (options, given, answers) => {
  expect(answersOf(await readFile("t.csv", sheet(options, given)))).toEqual(answers);
});

test.each([
  ["x,y,z", [1, 2], "from1", ["x", "y"]],
  ["x,y,z", [0, 1, 3], "from0", undefined],
  ["3,1,2", [1, 2, 3], "text", ["1", "2", "3"]],
  ["B,A,O", ["A", "B"], "letter", ["B", "A"]],
  ["Yes,No,", [0, 1], "text", ["No", "Yes"]],
])("among %s, %j is ambiguous until the setting says %s", async (options, given, answerFormat, answers) => {
  await expect(readFile("t.csv", sheet(options, given))).rejects.toThrow(
    new RegExp(`line \\d.*ambiguous.*answerFormat=${answerFormat}`),
  );
  if (answers) expect(answersOf(await readFile("t.csv", sheet(options, given), { answerFormat }))).toEqual(answers);
});

test("a number in the native format is an index from 0, whatever the options", async () => {
  const rows = (answers) => answers.map((answer) => ({ question: "Which?", options: ["2", "1", "3"], answer }));
  expect(answersOf(await readTask(rows([2, 1])))).toEqual(["3", "1"]);
  await expect(readTask(rows([1, 3]))).rejects.toThrow(/no answer here is 0.*answerFormat=from1/);
  expect(answersOf(await readTask(rows([1, 3]), { answerFormat: "from1" }))).toEqual(["2", "3"]);
});

test("one index out of range is a broken row, and does not shift the others", async () => {
  const task = await readFile("t.csv", sheet("x,y,z", [...Array(8).fill([0, 1, 2]).flat(), 3]));
  expect(answersOf(task).slice(0, 3)).toEqual(["x", "y", "z"]);
  expect(task.skipped).toEqual([{ place: expect.stringMatching(/line 26$/), reason: expect.stringMatching(/"3"/) }]);
});

test("whatever the options and the convention, a key is read rightly or refused", async () => {
  const texts = fc.shuffledSubarray(["0", "1", "2", "3", "A", "B", "C", "x"], { minLength: 3, maxLength: 3 });
  const conventions = [(at) => at, (at) => at + 1, (at) => "ABC"[at], (at, choices) => choices[at]];
  const items = fc.array(fc.tuple(texts, fc.nat(2)), { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(items, fc.constantFrom(...conventions), async (items, spell) => {
    const rows = items.map(([choices, at]) => ({ question: "Which?", choices, answer: spell(at, choices) }));
    const read = await readTask(rows).then(answersOf, (error) => error.message);
    if (typeof read === "string") expect(read).toMatch(/ambiguous/);
    else expect(read).toEqual(items.map(([choices, at]) => choices[at]));
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("the answer and the beliefs follow options that are dropped and merged", async () => {
  const line = '{"options": ["x", "", "y", "x"], "answer": 3, "beliefs": {"__proto__": [1, 9, 5, 2], "absent": null}}';
  const [row] = (await readFile("panel.jsonl", line)).rows;
  expect(row).toMatchObject({ options: ["x", "y"], answer: 0 });
  expect(Object.entries(row.beliefs)).toEqual([["__proto__", [3 / 8, 5 / 8]]]);
});

test.each([
  [{ answer: 9 }, /names none of its 4 options/],
  [{ answer: [0, 1] }, /2 answers/],
  [{ question: " " }, /no question/],
  [{ options: ["x", "x"], answer: 0 }, /only option/],
  [{ options: ["x", "", "y"], answer: 1 }, /names none/],
  [{ options: undefined, answer: 1 }, /no options/],
  [{ options: Array.from({ length: 300 }, (_, n) => `n${n}`) }, /limit of 256 options/],
  [{ options: { red: 1, blue: 1 } }, /several options are right/],
  [{ id: "q0" }, /earlier row has the id/],
  [{ answer: undefined, anwser: 1 }, /"anwser"/],
  [{ beliefs: { ann: [0.5, 0.5] } }, /"ann" needs 4/],
  [{ beliefs: { ann: [1, -1, 1, 1] } }, /no probability/],
  [{ notes: JSON.parse("[".repeat(40) + "]".repeat(40)) }, /nested deeper/],
])("broken row %#: skipped among many, and a stop among few", async (change, reason) => {
  const withBroken = (count) => sampleRows(count).map((row, index) => (index === 2 ? { ...row, ...change } : row));
  const { rows, skipped, warnings } = await readFile("t.jsonl", withBroken(20));
  expect(rows).toHaveLength(19);
  expect(skipped).toEqual([
    { place: expect.stringMatching(/t.jsonl, line 3$/), reason: expect.stringMatching(reason) },
  ]);
  expect(warnings[0]).toMatch(/line 3/);
  await expect(readFile("t.jsonl", withBroken(10))).rejects.toThrow(/1 of its 10 rows.*maxBrokenShare=0.1/s);
});

test("a belief may be in percent or by option, and an empty one is an absent agent", async () => {
  const beliefs = { ann: ["75%", "25%"], bo: { y: 3, x: 1 }, cy: [], di: [null, null] };
  const { rows } = await readTask([{ options: ["x", "y"], beliefs }]);
  expect(rows[0].beliefs).toEqual({ ann: [0.75, 0.25], bo: [0.25, 0.75] });
});
