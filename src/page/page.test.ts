import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { receiptOf } from "../agents/elicit.ts";
import { hashOf } from "../base/hash.ts";
import { normalize } from "../belief/belief.ts";
import { compare, report } from "../index.ts";
import { readManifest } from "../store/folder.ts";
import { heatMap } from "../studies/page/sweep.ts";
import { thriftyArms } from "../studies/page/trade-offs.ts";
import { tempDir, toJsonLines } from "../testing/files.ts";
import { credence, runIn, sampleRows } from "../testing/runs.ts";
import { chatCompletion, modelServer, promptOf, replyTo } from "../testing/server.ts";
import { markupOf } from "./html.ts";
import { usesIn } from "./reply-uses.ts";
import { familyOrder } from "./run/agents.ts";
import { heritageView } from "./run/heritage.ts";
import { runPage } from "./run/page.ts";
import { createShelf } from "./shelf.ts";

const simulated = { models: ["sim:noisy"] };

/** A page's markup, and its packed list and details. */
function contents(page) {
  const packs = (name) =>
    [...page.matchAll(new RegExp(`data-pack="${name}">([^<]*)`, "g"))].flatMap(([, pack]) =>
      JSON.parse(gunzipSync(Buffer.from(pack, "base64"))),
    );
  const [listings, details, places, curves] = ["listings", "parcels", "contents", "curves"].map(packs);
  const markup = page.replace(/<(script|style).*?<\/\1>/gs, "").replace(/\s+/g, " ");
  return { markup, listings, details, kept: places.flat().map((place) => listings[place]), curves };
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

/** A model that says what it was asked: the options in the order seen, and whether the question was perturbed. */
function telltale() {
  return modelServer(({ body }) => {
    const prompt = promptOf(body);
    const seen = ["amber", "blue", "coral", "denim"].sort((a, b) => prompt.indexOf(a) - prompt.indexOf(b));
    const isPerturbed = prompt.includes("sent in earlier today");
    const isGarbled = prompt.includes("tile 2?") && !prompt.includes("could not be read");
    const said = { ...JSON.parse(replyTo(body)), seen, isPerturbed };
    return chatCompletion(isGarbled ? `Hmm ${hashOf(prompt)}` : JSON.stringify(said));
  });
}

test("each reply is put with the side and the use that it had, and its letters lead to the task's options", async () => {
  const server = await telltale();
  const selection = { splitAt: 0.52, grace: 1 };
  const settings = { agents: 4, rounds: 2, lag: 1, probes: 0.6, holdout: 0.4, selection, cache: "off" };
  const { dir } = await runIn(sampleRows(20), {
    ...settings,
    models: [server.openai],
    mutation: { method: "recombine" },
  });
  const { details, markup } = pageIn(dir);
  expect(markup).toContain("live agents");
  expect(markup).not.toContain(server.origin);
  const placed = details.flatMap(({ replies }) => replies.filter(({ use }) => use));
  expect(new Set(placed.map(({ use }) => use))).toEqual(new Set(["turn", "perturbed", "reordered"]));
  expect(new Set(placed.map(({ sides }) => `${sides}`))).toEqual(new Set(["sitting", "control", "control,sitting"]));
  expect(placed.some(({ purpose }) => purpose === "repair")).toBe(true);

  for (const detail of details) {
    const read = detail.replies.filter(({ use, text }) => use && text.startsWith("{"));
    for (const { text, order, use } of read) {
      expect(order.map((option) => detail.text.options[option])).toEqual(JSON.parse(text).seen);
      expect(JSON.parse(text).isPerturbed).toBe(use === "perturbed");
    }
    for (const side of ["sitting", "control"]) {
      for (const [round, turns] of detail[side]?.rounds.entries() ?? []) {
        for (const [agent, belief] of turns) {
          const counted = read.filter(
            (said) =>
              said.agent === agent && said.round === round + 1 && said.use === "turn" && said.sides.includes(side),
          );
          expect(counted).toHaveLength(1);
          const stated = normalize(Object.values(JSON.parse(counted[0].text).probabilities));
          for (const [place, option] of counted[0].order.entries())
            expect(belief[option] / 1e4).toBeCloseTo(stated[place], 3);
        }
      }
    }
  }
});

test("replies that no guess explains are all uncertain, and samples are told from a probe's", () => {
  const entry = (text, sample) => ({ caller: { purpose: "belief", sample }, result: { text, stop: "end" } });
  const sets = ["AB", "CC", "DA"].map((texts) => [...texts].map(entry));
  const [own, ...probes] = sets.map((set) => receiptOf(set.map(({ result }) => result)).digest);
  const usesUnder = (digest) =>
    usesIn({ calls: 6, digest }, sets.toReversed().flat(), true, () => false).map(
      ([{ result }, use]) => `${result.text} ${use}`,
    );
  expect(usesUnder(hashOf([own, ...probes]).slice(0, 16)).join()).toBe(
    "A turn,B turn,C perturbed,C perturbed,D reordered,A reordered",
  );
  expect(usesUnder("other").join()).toMatch(/^(\w uncertain,?){6}$/);
});

test("every agent has curves with the summary's ECE, even where the summary has no table for it", async () => {
  const { dir, summary } = await runIn(sampleRows(12), {
    ...simulated,
    agents: 70,
    maxPopulation: 70,
    evolution: "off",
  });
  const { curves } = pageIn(dir);
  expect(summary.agents.some(({ raw }) => !raw.reliability)).toBe(true);
  for (const { id, raw, calibrated } of summary.agents) {
    const own = curves.find(({ name }) => name === id).curves;
    expect(own.map(({ name }) => /ECE (\S+)/.exec(name)[1])).toEqual(
      [raw, calibrated].map(({ ece }) => ece.toFixed(3)),
    );
    if (raw.reliability)
      expect(own[0].bins.map(Object.values)).toEqual(raw.reliability.map(({ from: _, ...bin }) => Object.values(bin)));
  }
});

test("a child is shown against its parent", () => {
  const parent = { prior: "Keep this. Drop this.", model: "old", traits: { skill: 0.4, sharpness: 1 } };
  const child = { prior: "Keep this. Add this.", model: "new", traits: { skill: 0.5, sharpness: 0.9 } };
  const textOf = (showsPrior) => markupOf(heritageView(child, parent, showsPrior)).replace(/<.*?>/g, "");
  const traits = "model old → new, skill 0.40 → 0.50, sharpness 1.00 → 0.90";
  expect(textOf(true)).toBe(`Keep this. Added: Add this. Removed: Drop this. ${traits}`);
  expect(textOf(false)).toBe(traits);
});

test("a page of open answers speaks of no option, and defines the terms that it uses", async () => {
  const rows = sampleRows(12).map(({ id }, place) => ({
    id,
    answer: "4",
    replies: place === 0 ? { a: "", b: "" } : { a: "4", b: `${place}` },
  }));
  const { dir, summary } = await runIn(rows, {});
  const { markup, listings } = pageIn(dir);
  expect([summary.unanswered, listings.find(({ id }) => id === rows[0].id).logLoss]).toEqual([1, 10]);
  expect(markup).toMatch(/costs 10 bits.*Probability of the likeliest answer/);
  expect(markup).not.toMatch(/top option|uniform belief|<dt>Toxicity/i);
  expect(markup.match(/<dt>ECE<\/dt>/g)).toHaveLength(1);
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

test("a question that came after the run is on the page, with its late answer", async () => {
  const { dir } = await runIn(sampleRows(6), simulated);
  const cwd = tempDir({
    "new.jsonl": toJsonLines([{ id: "late", question: "Late?", options: ["yes", "no"], answer: "no" }]),
    "key.jsonl": toJsonLines([{ id: "late", answer: "no" }]),
  });
  await credence(["ask", dir, "new.jsonl", "--out", "asked"], { cwd });
  await credence(["learn", dir, "--answers", "key.jsonl", "--asked", "asked"], { cwd });
  const texts = pageIn(dir).details.map(({ text }) => text);
  expect(texts.filter(({ question }) => question)).toHaveLength(7);
  expect(texts).toContainEqual({ question: "Late?", options: ["yes", "no"], answer: 1 });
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
  const { markup, listings, details, kept } = contents(await runPage(dir, parts));
  expect(new Set(kept)).toEqual(new Set(listings.toSorted((a, b) => b.logLoss - a.logLoss).slice(0, kept.length)));
  expect(markup).toMatch(
    new RegExp(`only the ${kept.length} with the highest.*other ${80 - kept.length},.*credence export`),
  );
  expect(details.map(({ text }) => text.question)).toEqual(kept.map(({ text }) => text));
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
