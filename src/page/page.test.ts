import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { compare, report } from "../index.ts";
import { readManifest } from "../store/folder.ts";
import { heatMap } from "../studies/page/sweep.ts";
import { thriftyArms } from "../studies/page/trade-offs.ts";
import { tempDir, toJsonLines } from "../testing/files.ts";
import { credence, runIn, sampleRows } from "../testing/runs.ts";
import { chatCompletion, modelServer, promptOf, replyTo } from "../testing/server.ts";
import { familyOrder } from "./run/agents.ts";
import { mergedBins } from "./run/calibration.ts";
import { runPage } from "./run/page.ts";
import { createShelf } from "./shelf.ts";

const simulated = { models: ["sim:noisy"] };

/** A page's markup, and its packed list and details. */
function contents(page) {
  const packs = [...page.matchAll(/<script type="text\/plain" id="[^"]+">([^<]*)/g)];
  const [listings, ...parcels] = packs.map(([, pack]) => JSON.parse(gunzipSync(Buffer.from(pack, "base64"))));
  const markup = page.replace(/<(script|style).*?<\/\1>/gs, "").replace(/\s+/g, " ");
  return { markup, listings, details: parcels.flat(), parcels };
}

const pageIn = (dir) => contents(readFileSync(join(dir, "report.html"), "utf8"));

test("the verdict and the scores read without script, and the page shows only what the run has", async () => {
  const { dir, summary } = await runIn(sampleRows(60), simulated);
  const { markup, listings } = pageIn(dir);
  expect(markup).toContain(`<h1>${summary.verdict.sentence.split(":")[0]}</h1>`);
  for (const { logLoss } of [summary.collective, ...Object.values(summary.baselines)]) {
    expect(markup).toContain(logLoss.toFixed(3));
  }
  expect(markup).toContain("simulated agents");
  expect(markup).not.toMatch(/Discussion<\/h2>|Governance<\/h2>|Topics|undefined|NaN|null</);
  expect(listings.reduce((total, { logLoss }) => total + logLoss, 0) / 60).toBeCloseTo(summary.collective.logLoss, 9);
});

test("a reply's letters can be traced to the task's options", async () => {
  const server = await modelServer(({ body }) => {
    const seen = ["amber", "blue", "coral", "denim"].sort(
      (a, b) => promptOf(body).indexOf(a) - promptOf(body).indexOf(b),
    );
    return chatCompletion(JSON.stringify({ ...JSON.parse(replyTo(body)), seen }));
  });
  const { dir } = await runIn(sampleRows(3), { models: [server.openai], agents: 3, rounds: 1, cache: "off" });
  const { details, markup } = pageIn(dir);
  expect(markup).toContain("live agents");
  expect(markup).not.toContain(server.origin);
  expect(details.flatMap(({ replies }) => replies)).toHaveLength(9);
  for (const { text, replies } of details) {
    for (const reply of replies)
      expect(reply.order.map((option) => text.options[option])).toEqual(JSON.parse(reply.text).seen);
  }
});

test("without question text, nothing that could quote a question is on the page", async () => {
  const server = await modelServer(({ body }) =>
    chatCompletion(
      replyTo(body)
        .replaceAll("remark-", "secret-")
        .replace("Weigh each", "Weigh each secret")
        .replace("Answer: 4", "\nAnswer: secret"),
    ),
  );
  const rows = sampleRows(24).map((row) => ({
    ...row,
    question: `secret ${row.id}`,
    options: row.options.map((option) => `secret ${option}`),
    evidence: [["secret fact"], ["secret too"]],
  }));
  rows.push({ id: "free", question: "secret free", answer: "secret" });
  const selection = { splitAt: 0.52, grace: 1 };
  const settings = {
    models: [server.openai],
    agents: 3,
    rounds: 2,
    lag: 1,
    selection,
    mutation: { method: "rewrite" },
    questionText: "off",
    cache: "off",
  };
  const { dir, summary } = await runIn(rows, settings);
  expect(summary.evolution.lineage.some(({ prior }) => prior.includes("secret"))).toBe(true);
  expect(pageIn(dir).details).toHaveLength(25);
  expect(JSON.stringify(pageIn(dir))).not.toContain("secret");

  await credence(["report", dir, "--question-text"]);
  expect(JSON.stringify(pageIn(dir))).toMatch(/secret fact.*secret-\d/);
  await credence(["report", dir, "--no-question-text"]);
  expect(JSON.stringify(pageIn(dir))).not.toContain("secret");
});

test("a run that stops has a page, and late answers reach it", async () => {
  const rows = sampleRows(40);
  const stop = new AbortController();
  const out = tempDir();
  let beliefs = 0;
  const onEvent = ({ type }) => type === "belief" && ++beliefs === 10 && stop.abort();
  const open = rows.map(({ answer: _, ...row }) => row);
  await expect(runIn(open, simulated, { out, onEvent, signal: stop.signal })).rejects.toThrow("Interrupted");
  expect(pageIn(out).markup).toMatch(/Nothing is graded yet.*answered 10 of 40 questions/);

  const cwd = tempDir({
    "key.jsonl": toJsonLines(rows.map(({ id, answer, options }) => ({ id, answer: options[answer] }))),
  });
  const { stdout } = await credence(["report", out, "--answers", "key.jsonl"], { cwd });
  expect(stdout).toContain(`Report: ${join(out, "report.html")}`);
  expect(pageIn(out).markup).toMatch(/bits of log-loss.*answers that came after the run/);
  expect(pageIn(out).listings.filter(({ logLoss }) => logLoss >= 0)).toHaveLength(10);
});

test("a page that cannot be written is a warning, and the run is whole", async () => {
  const [out, warnings] = [tempDir(), []];
  const onEvent = ({ type }) => type === "end" && mkdirSync(join(out, "report.html"));
  const result = await runIn(sampleRows(5), simulated, { out, onEvent, onWarning: (text) => warnings.push(text) });
  expect([result.summary.finished, result.page, warnings]).toEqual([
    true,
    undefined,
    [expect.stringMatching(/^No page/)],
  ]);
  rmSync(join(out, "report.html"), { recursive: true });
  expect((await report(out)).page).toBeUndefined();
  expect((await report(out, { page: true })).page).toBe(join(out, "report.html"));
});

test("a study has a page even when it stops, and so have the runs that count", async () => {
  const [out, stop] = [tempDir(), new AbortController()];
  const onProgress = ({ finishedRuns }) => finishedRuns === 3 && stop.abort();
  const arms = [{ name: "clean" }, { name: "lied to", settings: { adversaries: { liar: 8 } } }];
  const options = {
    task: sampleRows(60),
    settings: { ...simulated, pool: "mean" },
    arms,
    seeds: 3,
    out,
    onProgress,
    signal: stop.signal,
  };
  await expect(compare(options)).rejects.toThrow("Interrupted");
  expect(pageIn(out).markup).toMatch(/“clean” beat “lied to”.*It is unfinished/);
  expect(existsSync(join(out, "runs/1-clean/seed-1/report.html"))).toBe(true);
  expect(existsSync(join(out, "runs/1-clean/seed-2/report.html"))).toBe(false);
});

test("a run too large for a page keeps the details of its highest losses, and says so", async () => {
  const { dir, summary } = await runIn(sampleRows(80), simulated, { page: false });
  const parts = { manifest: readManifest(dir), summary, kinds: ["simulated"], hasText: true, room: 9000 };
  const { markup, listings, parcels } = contents(await runPage(dir, parts));
  const kept = listings.filter(({ at }) => at);
  expect(new Set(kept)).toEqual(new Set(listings.toSorted((a, b) => b.logLoss - a.logLoss).slice(0, kept.length)));
  expect(markup).toMatch(
    new RegExp(`only the ${kept.length} with the highest.*other ${80 - kept.length},.*credence export`),
  );
  for (const { text, at } of kept) expect(parcels[at[0]][at[1]].text.question).toBe(text);
});

test("a shelf makes no item that it could not keep", () => {
  const [shelf, made] = [createShelf(2), []];
  for (const priority of [5, 3, 4, 1, 3, 9])
    shelf.offer(priority, () => made.push(priority) && { item: priority, size: 1 });
  expect([shelf.kept(), made]).toEqual([
    [9, 5],
    [5, 3, 4, 9],
  ]);
});

test("reliability tables merge by their counts", () => {
  const table = (count, confidence, frequency) => ({ reliability: [{ from: 0.5, count, confidence, frequency }] });
  expect(mergedBins([table(1, 0.5, 1), table(3, 0.5625, 0), {}])).toEqual([
    { count: 4, stated: 0.546875, observed: 0.25 },
  ]);
});

test("a long lineage is drawn from its best survivor upwards", () => {
  const lineage = ["a", "b", "c", "d", "e", "f"].map((id, place, ids) => ({
    id,
    parents: ids.slice(place - 1, place),
    alive: id === "f",
  }));
  expect(familyOrder(lineage, 4).map(({ id }) => id)).toEqual(["c", "d", "e", "f"]);
});

test("a heat map averages over a third axis, and shades the best deepest", () => {
  const axes = ["a", "b", "c"].map((key) => ({ key, values: [0, 1] }));
  const arms = [1, 3, 2, 6, 5, 7, null, 1].map((logLoss) => ({ means: { logLoss } }));
  expect(
    heatMap({ arms }, axes, "logLoss").cells.map(({ row, column, text, shade }) => [
      row,
      column,
      text,
      Math.abs(shade),
    ]),
  ).toEqual([
    [0, 0, "2.000", 1],
    [0, 1, "4.000", 0.5],
    [1, 0, "6.000", 0],
    [1, 1, "n/a", 0],
  ]);
});

test("an arm is thrifty unless one that costs no more does as well", () => {
  expect(thriftyArms([8, 2, 4, 2, 9], [1, 3, 3, 4, 2])).toEqual([1, 0]);
});
