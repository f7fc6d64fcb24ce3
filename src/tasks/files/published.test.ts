import { expect, test } from "vitest";
import { createOracle } from "../../grading/oracle.ts";
import { answersOf, fileOf, readFile } from "../../testing/tasks.ts";
import { lateAnswerKey, readAnswers } from "./answer-file.ts";
import { readTask } from "./read.ts";

const passage = "Iron rusts.";
const question = "What rusts?";
const both = `${passage}\n\n${question}`;
const options = ["wood", "iron", "wool"];
const SECRET = "This is the secret, and it goes on for a good while. ".repeat(4);
const choice = { question: both, options, answer: 1 };
const decision = { question: both, options: ["yes", "no", "maybe"], answer: 1 };
const free = { question, answer: "iron", aliases: ["Fe"] };
const spans = [{ text: "iron" }, { text: "Fe" }, { text: "iron" }];
const user = { role: "user", content: question };

test.each([
  ["LogiQA 2", [{ text: passage, question, options, answer: 1, type: { deduction: true } }], choice],
  ["LogiQA", [{ context: passage, query: question, options, correct_option: 1 }], choice],
  ["ReClor", [{ context: passage, question, answers: options, label: 1, id_string: "v" }], { ...choice, id: "v" }],
  ["BBQ", [{ context: passage, question, ans0: "wood", ans1: "iron", ans2: "wool", label: 1 }], choice],
  [
    "MuSR",
    { context: passage, questions: [{ question, choices: options, answer: 1, intermediate_trees: [SECRET] }] },
    choice,
  ],
  ["MuSR on the hub", [{ narrative: passage, question, choices: "['wood', 'iron', 'wool']", answer_index: 1 }], choice],
  [
    "RACE",
    { id: "m", article: passage, questions: [question], options: [options], answers: ["B"] },
    { ...choice, id: "m/1" },
  ],
  ["PubMedQA", { 7: { QUESTION: question, CONTEXTS: [passage], final_decision: "no", LONG_ANSWER: SECRET } }, decision],
  [
    "PubMedQA on the hub",
    [{ question, context: { contexts: [passage], labels: ["AIM"] }, final_decision: "no" }],
    decision,
  ],
  [
    "SQuAD",
    { data: [{ title: "Iron", paragraphs: [{ context: passage, qas: [{ question, answers: spans }] }] }] },
    { ...free, question: both },
  ],
  [
    "SQuAD on the hub",
    [{ context: passage, question, answers: { text: ["iron", "Fe"], answer_start: [0, 0] } }],
    { ...free, question: both },
  ],
  [
    "SQuAD 2",
    [{ context: passage, qas: [{ question, answers: [], is_impossible: true, plausible_answers: spans }] }],
    { question: `${both}\n\nIf the passage does not say, answer "unanswerable".`, answer: "unanswerable" },
  ],
  [
    "HotpotQA",
    [{ question, context: [["Metals", [passage]]], answer: "iron" }],
    { question: `Metals\n${both}`, answer: "iron" },
  ],
  ["Natural Questions", [{ question, answer: ["iron", "Fe"] }], free],
  ["native aliases", [free], free],
  [
    "TriviaQA",
    {
      Domain: "Web",
      Data: [
        {
          Question: question,
          QuestionSource: "",
          Answer: { Value: "iron", Aliases: ["Fe", "iron"] },
          SearchResults: [SECRET],
        },
      ],
    },
    free,
  ],
  ["PopQA", [{ question, subj: "rust", prop: "of", possible_answers: '["iron", "Fe"]' }], free],
  [
    "StrategyQA",
    [{ qid: "s", term: "Iron", question, answer: true, facts: [SECRET], evidence: [[[["Iron-1"]], ["operation"]]] }],
    { id: "s", question, options: ["true", "false"], answer: 0 },
  ],
  [
    "MGSM on the hub",
    [{ question, answer: null, answer_number: 18, equation_solution: null }],
    { question, answer: "18" },
  ],
  [
    "MATH",
    [{ problem: question, level: "1", type: "x", solution: "Not \\boxed{2}, but $\\boxed{\\frac{1}{\\{2}}$." }],
    { question, answer: "\\frac{1}{\\{2}" },
  ],
  [
    "MATH with a small key",
    [{ problem: question, level: "1", type: "x", solution: "It is $\\boxed 2$." }],
    { question, answer: "2" },
  ],
  ["a last sentence", [{ question, answer: "Two and two. The answer is 4.5." }], { question, answer: "4.5" }],
  ["a box alone", [{ question, answer: "\\boxed{4}" }], { question, answer: "\\boxed{4}" }],
  ["Inspect", [{ input: [{ role: "system", content: passage }, user], choices: options, target: "B" }], choice],
  [
    "a chat with its reply",
    [{ messages: [user, { role: "assistant", content: "iron" }] }],
    { question, answer: "iron" },
  ],
  [
    "a chat with an example",
    [
      {
        input: [{ role: "user", content: [{ type: "text", text: "Hi" }] }, { role: "assistant", content: "Ho" }, user],
        ideal: ["iron", "Fe"],
      },
    ],
    { ...free, question: `user: Hi\n\nassistant: Ho\n\nuser: ${question}` },
  ],
])("%s", async (_, content, row) => {
  const { rows } = await readFile("task.json", content);
  expect(rows).toEqual([{ id: expect.any(String), ...row }]);
  expect((await readTask(rows)).rows).toEqual(rows);
});

test.each([
  ["t.tsv", "Add 1, 2, and 3, please?\t6\nAnd 4, 5?\t9\n", ["6", "9"]],
  ["t.tsv", "Sums\nOne and one?\t\nAnd two?\t4\nAnd three?\t7", [undefined, "4", "7"]],
  ["t.tsv", "一加一是多少？\t2\n", ["2"]],
  ["t.csv", "question,answer\nSum?,['70']\nCity?,\"['Oslo', 'Kristiania']\"", ["70", "Oslo"]],
  ["t.csv", "question,answer\nList?,['a']\nSum?,7", ["['a']", "7"]],
])("the keys in %s %j", async (name, content, answers) => {
  expect(answersOf(await readFile(name, content))).toEqual(answers);
});

test.each([
  ["t.csv", "question,answer\nSort.,\"['a', 'b']\"", /ambiguous.*answerFormat=text/],
  ["t.tsv", "Frage\tLösung\nWie viel ist zwei und zwei?\t4\nUnd drei und drei?\t6", /"Frage", "Lösung"/],
  ["t.jsonl", [{ claim: question, evidence: SECRET, label: true }], /long text in "evidence"/],
  ["t.jsonl", [{ question, answer: SECRET }], /whole solution.*answerFormat=text/s],
  ["t.jsonl", [{ prompt: "def f():", canonical_solution: "  return 1", test: SECRET }], /whole solution/],
  ["t.jsonl", [{ question, text: `${question} Iron.`, answer: "iron" }], /repeats the question/],
  ["t.jsonl", [{ question, answers: { text: [] } }], /is_impossible/],
])("refused: %s %j", async (name, content, message) => {
  await expect(readFile(name, content)).rejects.toThrow(message);
});

test.each([[SECRET], [[SECRET]], [{ lines: SECRET }], ["这是一段很长的文章".repeat(6)]])(
  "an unknown long field stops the run: %#",
  async (scene) => {
    const rows = [{ passage, question, scene, answer: "iron" }];
    await expect(readTask(rows)).rejects.toThrow(/"scene".*fields.context=\[passage, scene\].*fields.context=passage/s);
    expect((await readTask(rows, { fields: { context: "passage" } })).rows[0].question).toBe(both);
  },
);

test("a long field may be shown, and one that is rare, a solution or an address stops nothing", async () => {
  const row = { question, answer: "iron" };
  expect((await readTask([{ ...row, scene: SECRET }], { fields: { context: "scene" } })).rows[0].question).toContain(
    "secret",
  );
  const known = { ...row, Explanation: SECRET, link: `https://example.org/${"x".repeat(200)}` };
  expect((await readTask([known, known, { ...row, scene: SECRET }])).rows).toHaveLength(3);
});

test("aliases reach the oracle and its commitment", async () => {
  const oracle = createOracle((await readTask([free])).rows);
  expect(oracle.key("q1")).toMatchObject({ answer: free.answer, aliases: free.aliases });
  expect(oracle.commitment).not.toBe(createOracle([{ id: "q1", answer: "iron" }]).commitment);
});

test("labels join by line, before a run and after it, and only where there is one for each row", async () => {
  const rows = ["x", "y"].map((id) => ({ goal: `Dry ${id}`, sol1: "towel", sol2: "hose" }));
  const answers = fileOf("labels.lst", "1\r\n0\r\n\r\n");
  expect(answersOf(await readTask(rows, { answers }))).toEqual(["hose", "towel"]);
  expect(
    answersOf(
      await readTask(
        rows.map((row) => ({ id: row.goal, ...row })),
        { answers },
      ),
    ),
  ).toEqual(["hose", "towel"]);
  expect(answersOf(await readTask([{ ...rows[0], goal: "" }, rows[1]], { answers, maxBrokenShare: 1 }))).toEqual([
    "towel",
  ]);
  expect(lateAnswerKey((await readTask(rows)).rows, await readAnswers(answers, {}), {})("q1")).toBe(1);
  await expect(readTask([...rows, rows[0]], { answers })).rejects.toThrow(/2 answers and no ids.*3 rows/);
});

test("a program is a key where the grader is the judge or your own", async () => {
  const rows = [{ prompt: "def f():", canonical_solution: "  x = 1\n  return x" }];
  await expect(readTask(rows, { grader: "math" })).rejects.toThrow("whole solution");
  for (const grader of ["judge", "tests"])
    expect((await readTask(rows, { grader })).rows[0].answer).toContain("return x");
});

test("a panel may mix beliefs with replies, and have marks in place of an answer", async () => {
  const rows = [
    { id: "1", options: ["x", "y"], answer: 1, beliefs: { a: [0.5, 0.5] } },
    { id: "2", options: ["x", "y"], answer: 0, beliefs: { a: [0.5, 0.5] } },
    { id: "3", answer: "B", replies: { a: "B" } },
    { id: "4", replies: { a: "7" }, marks: { a: true } },
  ];
  expect(await readTask(rows)).toMatchObject({ rows, warnings: [] });
});

test.each([
  { supporting_passage: "Ann is older than Bo." },
  { scenario: "Ann is older than Bo." },
  { table: { header: ["Year", "Name"], rows: [["1999", "Ann"]] } },
  { code: "def f(x):\n    return x + 1" },
  { video: "clips/1.mp4" },
])("%j is not dropped in silence, however short", async (extra) => {
  await expect(readTask([{ ...free, ...extra }])).rejects.toThrow("no agent would see");
  await readTask([{ ...free, ...extra }], { fields: { context: false, images: false } });
});

test("one row's image in an unknown field stops the run, and a tag does not", async () => {
  await expect(readTask([free, free, { ...free, figure: "a.png" }])).rejects.toThrow("fields.images=figure");
  expect((await readTask([{ ...free, scenario: "mmlu", code: "A12", acceptable: true }])).rows).toHaveLength(1);
});

test.each([
  [{ flores_passage: "It rains.", question, mc_answer1: "wet", mc_answer2: "dry", correct_answer_num: "1" }, "wet"],
  [{ paragraph: "It rains.", question, answer: "Sun", label: 0, idx: { question: 0 } }, "That answer is wrong."],
])("Belebele and MultiRC %#", async (row, answer) => {
  const task = await readTask([row]);
  expect([task.rows[0].question, answersOf(task)]).toEqual([expect.stringMatching(/^It rains/), [answer]]);
});

test("a passage in metadata is shown or ignored only on the user's word", async () => {
  const rows = [{ input: question, target: "iron", metadata: { context: SECRET, notes: SECRET } }];
  await expect(readFile("t.jsonl", rows)).rejects.toThrow('long text in "metadata.context",');
  const questionWith = async (context) => (await readFile("t.jsonl", rows, { fields: { context } })).rows[0].question;
  expect(await questionWith("metadata.context")).toContain(SECRET.trim());
  expect(await questionWith(false)).toBe(question);
});

test("answers that the user hides draw no warning that none were found", async () => {
  const warningsWith = async (row, fields) => (await readFile("t.jsonl", [row], { fields })).warnings;
  expect(await warningsWith({ question, options, answer: 1, level: 3 }, { answer: false })).toEqual([]);
  expect(await warningsWith({ question, options, level: 3 }, {})).toEqual([expect.stringContaining("No answers")]);
});
