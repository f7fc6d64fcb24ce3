import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { hashOf, sha256 } from "../base/hash.ts";
import { keyOf } from "../models/cache.ts";
import { imageTokens } from "../models/images.ts";
import { cellsOf } from "../studies/plan.ts";
import { compare } from "../studies/study.ts";
import { startWorker } from "../studies/workers/worker.ts";
import { readTask } from "../tasks/files/read.ts";
import { batchServer, PRICE } from "../testing/batch-server.ts";
import { fromJsonLines, tempDir, toJsonLines } from "../testing/files.ts";
import { alone, errorOf, fail, PROVIDERS } from "../testing/providers.ts";
import { hasRedis, startRedis } from "../testing/redis.ts";
import { runIn } from "../testing/runs.ts";
import { anthropicMessage, chatCompletion, modelServer } from "../testing/server.ts";
import { pngOf } from "../testing/tasks.ts";
import { ask } from "./ask.ts";
import { dryRun } from "./dry-run.ts";
import { exportRun } from "./export.ts";
import { report } from "./report.ts";
import { resume } from "./resume.ts";
import { run } from "./run.ts";
import { verify } from "./verify/verify.ts";

const urlOf = (width, height = 1) => `data:image/png;base64,${pngOf(width, height).toString("base64")}`;
const pictured = (image) => [{ id: "q", question: "Is it wide?", image, options: ["yes", "no"], answer: 0 }];

/** Six questions over four files. The right option is the widest. */
function taskFolder() {
  const options = ["1.png", "2.png", "3.png"];
  const rows = [..."abcdef"].map((id) => ({ id, question: `${id}: like ![](9.png)?`, options, answer: 2 }));
  const images = Object.fromEntries([1, 2, 3, 9].map((width) => [`${width}.png`, pngOf(width, 1)]));
  return tempDir({ "t.jsonl": toJsonLines(rows), ...images });
}

/** The user's message, with the width of each image in its place. */
function seen({ messages }) {
  const widthOf = ({ image_url, source }) =>
    Buffer.from(source?.data ?? image_url.url.split(",")[1], "base64").readUInt32BE(16);
  const { content } = messages.find(({ role }) => role === "user");
  return content.map((part) => part.text ?? `[${widthOf(part)}]`).join("");
}

function seeingServer() {
  return modelServer(({ body, path }) => {
    const [, letter = "A"] = /([A-C])\. \[3\]/.exec(seen(body)) ?? [];
    const reply = JSON.stringify({ explanation: "Widest.", probabilities: { A: 0, B: 0, C: 0, [letter]: 1 } });
    return (path.includes("/messages") ? anthropicMessage : chatCompletion)(reply);
  });
}

describe.each(PROVIDERS)("%s", (provider) => {
  test("each image is sent in its place, in every round, and moves with its option", async () => {
    const server = await seeingServer();
    const settings = { models: [server[provider]], agents: 2, rounds: 2, evolution: "off", pool: "mean" };
    const { summary, dir } = await runIn(join(taskFolder(), "t.jsonl"), settings);
    const prompts = server.calls.map(({ body }) => seen(body));
    for (const prompt of prompts)
      expect(prompt).toMatch(/^\w: like \[9\]<image 1>\?(\s[A-C]\. \[\d\]<image \d>){3}[^[]*/);
    expect(new Set(prompts.map((prompt) => prompt.match(/\[\d\]/g).length))).toEqual(new Set([4]));
    expect(new Set(prompts.map((prompt) => /([A-C])\. \[3\]/.exec(prompt)[1])).size).toBe(3);
    expect(summary.collective.accuracy).toBe(1);
    expect(readdirSync(join(dir, "images"))).toHaveLength(4);
  });

  test("a batch carries images, and one that is not named goes first", async () => {
    const server = await batchServer();
    await runIn(pictured(urlOf(7)), { ...alone, models: [{ ...server[provider], price: PRICE }], batch: true });
    expect(server.batches[0].requests.map(({ body }) => seen(body))).toEqual([expect.stringMatching(/^\[7\]Is it/)]);
    expect(server.direct).toEqual([]);
  });

  test("a server that says its model cannot see stops the run, and no agent is marked down", async () => {
    const server = await modelServer((_, response) => fail(response, 500, { message: "image input is not supported" }));
    const error = await errorOf(runIn(pictured(urlOf(7)), { ...alone, models: [server[provider]] }));
    expect([error.message, server.calls.length]).toEqual([expect.stringContaining("cannot see images"), 1]);
  });
});

test("the folder alone is enough to resume, verify, ask, export and run again", async () => {
  const [server, task, dir] = [await seeingServer(), taskFolder(), join(tempDir(), "run")];
  const settings = { ...alone, models: [server.openai], maxCalls: 2 };
  await errorOf(run({ task: join(task, "t.jsonl"), settings, out: dir }));
  rmSync(task, { recursive: true });
  const { summary } = await resume(dir, { settings: { maxCalls: 99 } });
  expect([summary.collective.accuracy, server.calls.length, (await verify(dir)).ok]).toEqual([1, 6, true]);

  const question = { question: "Which?", options: [urlOf(3), urlOf(4), urlOf(5)] };
  expect((await ask(dir, [question])).predictions[0].prediction).toBe("<image 1>");
  const copy = join(dir, "task.jsonl");
  expect((await readTask(copy)).rows).toEqual(fromJsonLines(readFileSync(copy, "utf8")));
  const panel = [];
  for await (const line of exportRun(dir, { format: "panel" })) panel.push(JSON.parse(line));
  expect((await runIn(panel)).summary.collective.accuracy).toBe(1);

  writeFileSync(join(dir, "images", `${sha256(pngOf(9, 1))}.png`), pngOf(8, 1));
  expect(await verify(dir)).toMatchObject({ ok: false });
});

test("the runs of a comparison share one copy of each image", async () => {
  const [server, out] = [await seeingServer(), join(tempDir(), "study")];
  const [settings, arms] = [
    { ...alone, models: [server.openai] },
    [{ name: "one" }, { name: "two", settings: { agents: 2 } }],
  ];
  await compare({ task: join(taskFolder(), "t.jsonl"), settings, arms, seeds: 1, out });
  const cells = cellsOf(out);
  const files = cells.map((cell) => statSync(join(cell, "images", `${sha256(pngOf(9, 1))}.png`)).ino);
  expect([files.length, new Set(files).size]).toEqual([2, 1]);
});

test("another image is another call, and a request with none keeps its key", async () => {
  const server = await modelServer();
  const settings = { ...alone, models: [server.openai], cache: "on" };
  const keys = new Set();
  for (const width of [1, 2, 1]) {
    const { dir } = await runIn(pictured(urlOf(width)), settings);
    keys.add(fromJsonLines(readFileSync(join(dir, "journal.jsonl"), "utf8"))[0].key);
  }
  expect([server.calls.length, keys.size]).toEqual([2, 2]);
  expect(keyOf({ caller: 1, system: "s", user: "u", format: 2 })).toBe(hashOf([1, "s", "u", 2, undefined]));
});

test.each([
  ["anthropic:claude-x", 1000, 1000, 1296],
  ["anthropic:claude-x", 8000, 8000, 4784],
  ["openai:gpt-4o", 1024, 1024, 765],
  ["openai:gpt-4o", 2048, 4096, 1105],
  ["openai:gpt-4o-mini", 512, 512, 8500],
  ["openai:other", 1024, 1024, 1024],
])("%s counts %d by %d pixels as %d tokens", (model, width, height, tokens) => {
  expect(imageTokens({ model }, { width, height })).toBe(tokens);
});

test("images count in the dry run, and the budget lets no call out that they could take past it", async () => {
  const server = await modelServer();
  const settings = { ...alone, models: [{ ...server.openai, price: { input: 100, output: 0.01 } }], budget: 0.5 };
  const [task, blind] = [pictured(urlOf(3200, 3200)), { ...settings, fields: { images: false } }];
  const tokens = async (settings) => (await dryRun({ task, settings })).models[0].inputTokens;
  expect((await tokens(settings)) - (await tokens(blind))).toBe(10_000);
  expect([(await errorOf(runIn(task, settings))).message, server.calls]).toEqual([expect.stringMatching(/budget/), []]);
  await runIn(task, blind);
});

test.each([
  { model: "openai:gpt-3.5-turbo" },
  { model: "deepseek:deepseek-chat" },
  { model: "ollama:llama3.1:8b" },
  { model: "openai:test-model", vision: false },
  { model: "openai:test-model", elicit: "decisions" },
  { model: "local:nowhere.gguf", vision: true },
])("%j is refused before any call, and leaves no folder", async (blind) => {
  const [server, out] = [await modelServer(), join(tempDir(), "run")];
  const models = [server.anthropic, { ...blind, baseUrl: server.openai.baseUrl }];
  const options = { task: pictured(urlOf(1)), settings: { models }, out };
  for (const start of [run, dryRun]) expect((await errorOf(start(options))).message).toMatch(/has images, and .* see/);
  expect([server.calls, existsSync(out)]).toEqual([[], false]);
});

test("your own model gets images once it says that it can see", async () => {
  const urls = [];
  const mine = async ({ images }) => {
    urls.push(images[0].url);
    return { text: "Answer: 4", stop: "end", usage: { inputTokens: 1, outputTokens: 1 } };
  };
  const [task, own] = [[{ question: "How wide?", image: urlOf(4), answer: "4" }], { models: { mine } }];
  await expect(runIn(task, { ...alone, models: ["mine"] }, { own })).rejects.toThrow("vision: true");
  await runIn(task, { ...alone, models: [{ model: "mine", vision: true }] }, { own });
  expect(urls).toEqual([urlOf(4)]);
});

test.skipIf(!hasRedis)("a worker sends them", async () => {
  const [server, redis] = [await modelServer(), await startRedis("secret")];
  onTestFinished(() => redis.server.kill("SIGKILL"));
  const settings = { ...alone, models: [server.openai] };
  const worker = await startWorker({ redis: redis.url, settings });
  onTestFinished(worker.close);
  await runIn(pictured(urlOf(7)), settings, { redis: redis.url });
  expect(seen(server.calls[0].body)).toMatch(/^\[7\]Is it/);
});

test("the page holds them, unless it is made without question text", async () => {
  const { dir } = await runIn(pictured(urlOf(7)), { ...alone, models: ["sim:noisy"] });
  async function details(questionText) {
    const page = readFileSync((await report(dir, { page: true, questionText })).page, "utf8");
    return String(gunzipSync(Buffer.from(/data-pack="parcels">([^<]*)/.exec(page)[1], "base64")));
  }
  expect(await details(true)).toContain(urlOf(7));
  expect(await details(false)).not.toMatch(/image/);
});
