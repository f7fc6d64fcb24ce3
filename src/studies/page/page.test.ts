import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { bundledPath } from "../../base/files.ts";
import { fromJsonLines, tempDir } from "../../testing/files.ts";
import { sampleRows } from "../../testing/runs.ts";
import { modelServer } from "../../testing/server.ts";
import { cellsOf } from "../plan.ts";
import { compare, reportStudy, sweep } from "../study.ts";
import { namedOverSeeds } from "./levers.ts";
import { disagreements } from "./questions.ts";
import { MOST_RUN_PAGES } from "./view.ts";

const unescaped = (markup) => markup.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
const chapterIn = (path, id) =>
  readFileSync(path, "utf8").match(new RegExp(`<section id="${id}">.*?</section>`, "s"))[0];
const textIn = (path, id) => unescaped(chapterIn(path, id).replace(/<[^>]*>/g, " ")).replace(/\s+/g, " ");
const linksIn = (path, id) =>
  [...chapterIn(path, id).matchAll(/href="(.*?)"/g)].map(([, href]) => new URL(unescaped(href), pathToFileURL(path)));
const chartsIn = (path, id) =>
  [...chapterIn(path, id).matchAll(/data-chart="(.*?)"/g)].map(([, data]) => JSON.parse(unescaped(data)));

test("a comparison tells what its arms share and whom the levers caught, and leads to each run and question", async () => {
  const task = fromJsonLines(readFileSync(bundledPath("tasks/everyday-panel.jsonl"), "utf8")).map((row) => ({
    ...row,
    id: `${row.id} &#é`,
  }));
  const { dir, page } = await compare({
    task,
    settings: { pool: "mean", adversaries: { ring: 3 }, limit: 120 },
    arms: [{ name: "none" }, { name: "standard #1", settings: { governance: "standard" } }],
    seeds: 2,
    out: tempDir(),
  });
  expect(textIn(page, "setup")).toMatch(
    /Models panel:SmolLM3-3B, .* Adversaries 3 ring \(a6, a7, a8\) .* Pool mean .* also share limit=120 \. .* governance=standard breaker/,
  );
  expect(textIn(page, "levers")).toMatch(
    /standard #1 6 of 6 4 of 10 .* a6.* \(ring, 2 seeds\).* SmolLM2-135M, SmolLM2-360M \(2 seeds\)/,
  );
  const runPages = cellsOf(dir).map((cell) => join(cell, "report.html"));
  expect(
    linksIn(page, "ranking")
      .map((link) => fileURLToPath(link))
      .sort(),
  ).toEqual(runPages);
  expect(runPages.every(existsSync)).toBe(true);

  const asked = linksIn(page, "questions").map(({ hash }) => new URLSearchParams(hash.slice(1)).get("question"));
  expect(asked.length).toBeGreaterThan(0);
  expect(task.map(({ id }) => id)).toEqual(expect.arrayContaining(asked));
  const { question } = task.find(({ id }) => id === asked[0]);
  expect(textIn(page, "questions")).toContain(question);

  await reportStudy(dir, { page: true, questionText: false });
  expect(readFileSync(page, "utf8")).not.toContain(question);
  for (const path of runPages) expect(readFileSync(path, "utf8")).toContain("made without question text");
});

test("a debate has accuracy by round and against cost, and its page gives away no address or header", async () => {
  const server = await modelServer();
  const models = [{ ...server.openai, price: { input: 0, output: 50 }, headers: { "x-team": "hidden-value" } }];
  const { page, summary } = await compare({
    task: sampleRows(6),
    settings: { models, agents: 3, evolution: "off", pool: "vote", calibration: "off", questionText: "off" },
    arms: [1, 3].map((rounds) => ({ name: `${rounds} rounds`, settings: { rounds, models } })),
    seeds: 1,
    out: tempDir(),
  });
  const accuracies = summary.arms.map(({ means }) => expect.closeTo(means.accuracy, 5));
  const [{ lines }] = chartsIn(page, "rounds");
  expect(lines.map(({ points }) => points[2][1])).toEqual(accuracies);
  const [againstCost] = chartsIn(page, "trade-offs");
  expect(againstCost).toMatchObject({ x: "Dollars a question", y: "Accuracy" });
  expect(againstCost.points.map(({ x, y }) => [x, y])).toEqual(
    [0.003, 0.009].map((usd, arm) => [usd, accuracies[arm]]),
  );
  expect(readFileSync(page, "utf8")).not.toMatch(new RegExp(`hidden-value|Which colour|${server.origin}`));
});

test("a sweep writes out an interval for each cell and each step of a row, and pages for only so many runs", async () => {
  const vary = { agents: [1, 2, 3], pool: ["mean", "product"] };
  const settings = { models: ["sim:noisy"], evolution: "off" };
  const { dir, page, summary } = await sweep({ task: sampleRows(8), settings, vary, seeds: 6, out: tempDir() });
  const losses = summary.arms.map(({ means }) => means.logLoss);
  expect(textIn(page, "arms")).toMatch(new RegExp(`3 product ${losses[5].toFixed(3)} \\([\\d.]+ to [\\d.]+\\)`));
  const [, change] = /pool=product agents 2 → 3 (\S+) \(\S+ to \S+\)/.exec(textIn(page, "within-a-row"));
  expect(Number(change)).toBeCloseTo(losses[5] - losses[3], 3);
  expect(cellsOf(dir).filter((cell) => existsSync(join(cell, "report.html")))).toHaveLength(MOST_RUN_PAGES);
  expect(textIn(page, "ranking")).toMatch(/credence report DIR\/runs\/\S+seed-6/);
});

test("arms disagree where one seed has them unequally right, the widest gap first", () => {
  const first = [
    [1, 1, 0, 1, 1],
    [1, 0, 1, 1, 0],
  ];
  const second = [
    [1, 0, 1, 0, 1],
    [1, 0, 0, 0, 0],
  ];
  expect(disagreements([first, second], [first, first])).toEqual([3, 1, 2]);
  expect(disagreements([first, first], [first, second])).toEqual([]);
});

test("a lever's targets are grouped by role and by how often it reached them", () => {
  const [a, b, c] = [{ id: "a", role: "ring" }, { id: "b", role: "ring" }, { id: "c" }];
  expect(namedOverSeeds([[c, b, a], [a, b], []])).toBe("a, b (ring, 2 seeds); c (1 seed)");
  expect(namedOverSeeds([[]])).toBe("none");
});
