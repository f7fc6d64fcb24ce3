import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ask } from "../../operations/ask.ts";
import { dryRun } from "../../operations/dry-run.ts";
import { resume } from "../../operations/resume.ts";
import { verify } from "../../operations/verify/verify.ts";
import { readSummary } from "../../runtime/stopped.ts";
import { readManifest } from "../../store/folder.ts";
import { compare, resumeStudy } from "../../studies/study.ts";
import { batchServer, CALL_USD, PRICE } from "../../testing/batch-server.ts";
import { tempDir, toJsonLines } from "../../testing/files.ts";
import { alone, beliefsOf, errorOf, PROVIDERS } from "../../testing/providers.ts";
import { COMMAND, runIn, sampleRows } from "../../testing/runs.ts";
import { modelServer, promptOf } from "../../testing/server.ts";

const sizesOf = ({ batches }) => batches.map(({ requests }) => requests.length);

/** A signal that aborts once a run waits for a batch. */
function untilWaiting() {
  const stopping = new AbortController();
  return { signal: stopping.signal, onWarning: (text) => /Waiting for a batch/.test(text) && stopping.abort() };
}

describe.each(PROVIDERS)("%s's batches", (provider) => {
  const swarmAt = (server) => ({ models: [{ ...server[provider], price: PRICE }], agents: 3, evolution: "off" });

  async function directly(rows, settings = {}) {
    return (await runIn(rows, { ...swarmAt(await modelServer()), ...settings })).summary;
  }

  test("give the ledger of a direct run at half its cost, in one batch for each round of each part", async () => {
    const server = await batchServer();
    const settings = { ...swarmAt(server), lag: 10, batch: true };
    const { summary, dir } = await runIn(sampleRows(20), settings);
    const direct = await directly(sampleRows(20), { lag: 10 });
    expect([sizesOf(server), server.direct]).toEqual([[30, 30, 30, 30], []]);
    expect(summary.ledgerHead).toBe(direct.ledgerHead);
    expect(summary.costUsd).toBeCloseTo(direct.costUsd / 2, 9);
    expect((await verify(dir)).ok).toBe(true);
    await ask(dir, sampleRows(1));
    expect([server.batches.length, server.direct.length]).toEqual([4, 6]);
  });

  test("send expired and failed requests again, and a prompt that always fails is one failed call", async () => {
    const fate = (body, batch) => {
      const tile = /tile (\d)/.exec(promptOf(body))?.[1];
      return tile === "3" ? 400 : batch?.id === "batch_0" ? { 0: "expired", 1: 500 }[tile] : undefined;
    };
    const server = await batchServer({ fate });
    const result = await runIn(sampleRows(5), { ...swarmAt(server), ...alone, order: "file", batch: true });
    expect(sizesOf(server)).toEqual([5, 2]);
    expect(beliefsOf(result).map(({ rounds }) => rounds[0][0].failure ?? "")).toEqual(["", "", "", "rejected", ""]);
    expect(result.summary.costUsd).toBeCloseTo(server.billedUsd(), 9);
  });

  test("hold the budget, and go on once it is raised", async () => {
    const server = await batchServer();
    const models = [{ ...server[provider], price: PRICE, maxTokens: 20 }];
    const error = await errorOf(runIn(sampleRows(10), { ...swarmAt(server), models, batch: true, budget: 0.006 }));
    expect(error.message).toMatch(/Raise --budget/);
    expect(server.billedUsd()).toBeLessThanOrEqual(0.006);
    expect(readSummary(error.dir).costUsd).toBeCloseTo(server.billedUsd(), 9);
    await resume(error.dir, { settings: { budget: 1 } });
    expect(server.answered()).toHaveLength(60);
  });

  test("that wait when a run stops are collected by its resume, even with batches off", async () => {
    const hooks = { isHeld: true };
    const server = await batchServer(hooks);
    const { dir } = await errorOf(runIn(sampleRows(4), { ...swarmAt(server), batch: true }, untilWaiting()));
    await errorOf(resume(dir, untilWaiting()));
    hooks.isHeld = false;
    const { summary } = await resume(dir, { settings: { batch: false } });
    expect([sizesOf(server), server.direct.length]).toEqual([[12], 12]);
    expect(summary.costUsd).toBeCloseTo(18 * CALL_USD, 9);
  });

  test("whose results are gone are sent again only with batches off, and counted at their utmost", async () => {
    const hooks = { isHeld: true };
    const server = await batchServer(hooks);
    const settings = { ...swarmAt(server), rounds: 1, batch: true };
    const { dir } = await errorOf(runIn(sampleRows(2), settings, untilWaiting()));
    Object.assign(hooks, { isHeld: false, onStep: (step) => (step === "results" ? 404 : undefined) });
    await expect(resume(dir)).rejects.toThrow(/batch_0 .* cannot be found.*batch=off/);
    const { summary } = await resume(dir, { settings: { batch: false } });
    expect([sizesOf(server), server.direct.length, summary.failedCalls]).toEqual([[6], 6, 0]);
    expect(summary.costUsd).toBeGreaterThan(server.billedUsd());
  });

  test("are never sent twice, wherever the command is killed", async () => {
    const kills = [...(provider === "openai" ? ["upload"] : []), "create", "poll", "results", "create"];
    let child = null;
    const server = await batchServer({
      async onStep(step) {
        if (step !== kills[0]) return;
        kills.shift();
        await once(child.kill("SIGKILL") && child, "exit");
      },
    });
    const cwd = tempDir({ "task.jsonl": toJsonLines(sampleRows(4)), "swarm.yaml": JSON.stringify(swarmAt(server)) });
    const first = ["run", "task.jsonl", "--swarm=swarm.yaml", "--out=out", "--batch"];
    onTestFinished(() => child.kill("SIGKILL"));
    for (let signal = "SIGKILL"; signal; ) {
      const args = existsSync(join(cwd, "out")) ? ["resume", "out"] : first;
      child = spawn(process.execPath, [COMMAND, ...args], { cwd, stdio: "ignore" });
      [, signal] = await once(child, "exit");
    }
    expect([kills, child.exitCode, sizesOf(server)]).toEqual([[], 0, [12, 12]]);
    const summary = readSummary(join(cwd, "out"));
    expect(summary.ledgerHead).toBe((await directly(sampleRows(4))).ledgerHead);
    expect(summary.costUsd).toBeCloseTo(server.billedUsd(), 9);
  }, 120_000);

  test("whose making was not confirmed are found among a stranger's, or else sent again", async () => {
    const faults = ["create", "before create"];
    const server = await batchServer({
      onStep(step) {
        if (step !== faults[0]) return undefined;
        faults.shift();
        const strangers = Array.from({ length: 6 }, (_, place) => ({ custom_id: `${place}`, body: { messages: [] } }));
        server.create(strangers);
        // A batch that is not there is looked for until some time has passed.
        if (step === "before create") vi.setSystemTime(Date.now());
        if (step === "before create") setTimeout(() => vi.setSystemTime(Date.now() + 20_000), 100);
        return 502;
      },
    });
    onTestFinished(() => vi.useRealTimers());
    const { summary } = await runIn(sampleRows(2), { ...swarmAt(server), batch: true });
    expect(sizesOf(server)).toEqual([6, 6, 6, 6]);
    expect(summary.ledgerHead).toBe((await directly(sampleRows(2))).ledgerHead);
  });

  test("are shared by the arms and seeds of a comparison, across a stop", async () => {
    const hooks = { isHeld: true };
    const server = await batchServer(hooks);
    const arms = [{ name: "a" }, { name: "b", settings: { pool: "mean" } }];
    const [settings, out] = [{ ...swarmAt(server), rounds: 1, batch: true }, tempDir()];
    await errorOf(compare({ task: sampleRows(4), arms, seeds: 2, settings, out, page: false, ...untilWaiting() }));
    hooks.isHeld = false;
    const { summary } = await resumeStudy(out, { page: false });
    expect([sizesOf(server), server.direct]).toEqual([[24], []]);
    expect(summary).toMatchObject({ calls: 48, reusedCalls: 24, failedCalls: 0 });
  });
});

test("a batch that is too large for the account's queue is halved, and any other refusal stops the run", async () => {
  const hooks = { refusal: ({ length }) => length > 4 && { code: "token_limit_exceeded", message: "Too many." } };
  const server = await batchServer(hooks);
  const settings = { ...alone, models: [{ ...server.openai, price: PRICE }], batch: true };
  await runIn(sampleRows(8), settings);
  expect(sizesOf(server)).toEqual([8, 4, 4]);
  hooks.refusal = () => ({ code: "model_not_found", message: "No such model." });
  await expect(runIn(sampleRows(1), settings)).rejects.toThrow(/refused \(model_not_found: No such model/);
});

test("results that a server keeps at another address are not fetched with its key", async () => {
  const server = await batchServer({ resultsAt: (await modelServer()).origin });
  const running = runIn(sampleRows(1), { ...alone, models: [server.anthropic], batch: true });
  await expect(running).rejects.toThrow(/keeps a batch's results elsewhere/);
});

test("a long task goes in four parts, and a dry run knows the lower price", async () => {
  const server = await batchServer();
  const settings = { ...alone, models: [{ ...server.openai, price: PRICE }] };
  const { dir } = await runIn(sampleRows(400), { ...settings, batch: true });
  expect([readManifest(dir).settings.lag, sizesOf(server)]).toEqual([100, [100, 100, 100, 100]]);
  const costOf = async (batch) => (await dryRun({ task: sampleRows(2), settings: { ...settings, batch } })).costUsd;
  expect(await costOf(true)).toBeCloseTo((await costOf(false)) / 2, 9);
});

test("a judge is called directly, and adds no batch", async () => {
  const server = await batchServer();
  const rows = sampleRows(6).map(({ options: _, ...row }) => ({ ...row, answer: "never given" }));
  const models = [{ ...server.openai, price: PRICE }];
  await runIn(rows, { models, agents: 2, rounds: 1, evolution: "off", lag: 6, batch: true, grader: "judge" });
  expect(sizesOf(server)).toEqual([12]);
  expect(server.direct.length).toBeGreaterThanOrEqual(6);
});
