import { dirname } from "node:path";
import { expect, test } from "vitest";
import { tempDir } from "../../testing/files.ts";
import { answersOf, fileOf, readFile } from "../../testing/tasks.ts";
import { lateAnswerKey, readAnswers } from "./answer-file.ts";
import { readTask } from "./read.ts";

const open = [
  { id: 1, question: "Which?", options: ["x", "x", "y", "z"] },
  { id: 2, question: "Rain?", options: ["yes", "no"] },
  { id: 3, question: "Later?", options: ["x", "y"] },
];

test.each([
  ["a.csv", "Results\nID;Answer\n2;B\n1;c\n3;\n"],
  ["a.csv", "id,outcome,resolved\n1,y,true\n2,0,true\n3,0.4,false"],
  [
    "a.jsonl",
    [
      { id: "1", answer: 2 },
      { id: 2, answer: 1 },
      { id: 3, answer: null },
    ],
  ],
  ["a.json", { 1: "y", 2: false }],
])("answers join by id from %s %j, before a run and after it", async (name, content) => {
  const answers = fileOf(name, content);
  expect(answersOf(await readTask(open, { answers }))).toEqual(["y", "no", undefined]);
  const answerTo = lateAnswerKey((await readTask(open)).rows, await readAnswers(answers, {}), {});
  expect(["1", "2", "3"].map((id) => answerTo(id))).toEqual([1, 1, undefined]);
});

test.each([
  ["id,answer\n9,A", /No id in .* such as "9", and the task such as "1"/],
  ["id,answer\n1,A\n1,D", /line 3: an earlier row gives "1" another answer/],
  ["id,answer\n1,A\n2,maybe", /a.csv, line 3: the answer "maybe"/],
  ["id,winner\n1,A", /needs the fields "id" and "answer"/],
])("the answers %j are refused", async (content, message) => {
  await expect(readTask(open, { answers: fileOf("a.csv", content) })).rejects.toThrow(message);
});

test("a task without answers says which fields might hold them", async () => {
  const { warnings } = await readFile("t.csv", "question,A,B,winner\nWhich?,x,y,A");
  expect(warnings).toEqual([expect.stringMatching(/No answers.*"winner".*fields.answer/)]);
});

test("a forecast set has a question for each date, and only resolved rows are answers", async () => {
  const header = { forecast_due_date: "2030-01-01" };
  const market = { source: "market", question: "Will it?", freeze_datetime_value: "0.97", resolution_dates: "N/A" };
  const series = { id: "7", source: "series", question: "Higher on {resolution_date} than on {forecast_due_date}?" };
  const questions = [
    { id: "7", ...market },
    { id: "8", ...market },
    { ...series, resolution_dates: ["2030-02-01", "2031-01-01"] },
  ];
  const resolutions = [
    { id: "7", source: "market", resolution_date: "2030-01-09", resolved_to: 1, resolved: true },
    { id: "8", source: "market", resolution_date: "2030-01-09", resolved_to: 0, resolved: false },
    { id: "7", source: "series", resolution_date: "2030-02-01", resolved_to: 0, resolved: true },
  ];
  const asked = await readFile("set.json", { ...header, questions });
  expect(answersOf(asked)).toEqual(Array(4).fill(undefined));
  expect(asked.rows[2].question).toMatch(/^Higher on 2030-02-01 than on 2030-01-01\?/);
  expect(asked.rows[0].question).not.toContain("0.97");

  const answers = fileOf("resolved.json", { ...header, resolutions });
  const graded = await readFile("set.json", { ...header, questions }, { answers });
  expect(graded.rows.map(({ id }) => id)).toEqual(["2030-01-01/market/7", "2030-01-01/series/7/2030-02-01"]);
  expect(answersOf(graded)).toEqual(["yes", "no"]);
  const both = {
    "set.json": JSON.stringify({ ...header, questions }),
    "r.json": JSON.stringify({ ...header, resolutions }),
  };
  expect((await readTask(tempDir(both))).rows).toEqual(graded.rows);
  await expect(readTask(dirname(answers))).rejects.toThrow(/holds answers. Give it to --answers/);
});
