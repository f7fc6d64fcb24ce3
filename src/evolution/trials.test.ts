import { expect, test } from "vitest";
import { range } from "../base/numbers.ts";
import { createOracle } from "../grading/oracle.ts";
import { prepare } from "../runtime/prepare.ts";
import { readSettings } from "../runtime/swarm-file.ts";
import { wire } from "../runtime/wiring.ts";
import { applySelection, learn } from "../swarm/learn.ts";
import { answeredOf, answerQuestions } from "../swarm/loop.ts";
import { createSwarm } from "../swarm/swarm.ts";
import { withTrialRunner } from "../swarm/trial-runner.ts";
import { questionOf } from "../tasks/task.ts";
import { batchServer, PRICE } from "../testing/batch-server.ts";
import {
  foundersOf,
  intervalsOverlap,
  scriptedModel,
  shareWithWord,
  simulate,
  simulateWord,
} from "../testing/evolution.ts";
import { runIn, sampleRows } from "../testing/runs.ts";
import { emptySample, observe, posteriorOf } from "./estimate.ts";
import { isEqualOf, newMember } from "./member.ts";
import { select } from "./selection.ts";
import { openAttempt } from "./trial-runner.ts";
import { compare, newTrial } from "./trials.ts";

const live = { models: ["own:m"], elicit: "logprobs", pool: "mean" };

test("an estimate weighs its observations against what was expected", () => {
  const sample = emptySample();
  for (const value of [0, 1, 2]) observe(sample, value);
  // The noise is (2 + 2 × 0.3) / 4, so their mean of 1 has a variance of 0.65 / 3.
  const { mean, variance } = posteriorOf({ mean: 0, variance: 0.65 / 3 }, sample);
  expect(mean).toBeCloseTo(0.5);
  expect(variance).toBeCloseTo(0.65 / 6);
});

test("identical agents' intervals overlap, and a copier's lies below them", async () => {
  const agents = foundersOf("own:informed", 8);
  const settings = { evolution: "off", pool: "mean" };
  for (const seed of [1, 2, 3]) expect(intervalsOverlap(await simulate(200, { ...settings, agents, seed }))).toBe(true);
  expect(intervalsOverlap(await simulate(200, { ...settings, agents: [...agents, { model: "own:copier" }] }))).toBe(
    false,
  );
});

test("a word that helps spreads, within a quarter more calls, and every seated agent is asked", async () => {
  const run = await simulateWord(500, 15, {});
  expect(shareWithWord(run)).toBeGreaterThan(0.8);
  expect(run.calls).toBeLessThanOrEqual(1.25 * 3000);
  expect(run.events.filter(({ unasked }) => unasked > 0)).toEqual([]);
  expect(run.lineage.filter(({ asked }) => !asked)).toEqual([]);
});

test("no child is made that the run is too short to hear", async () => {
  expect(await simulateWord(60, 15, {})).toMatchObject({ calls: 360, births: 0, trials: { calls: 0, children: [] } });
});

test("worse children are dropped early, on questions that no rewrite saw, and spending then falls", async () => {
  const rows = sampleRows(1000);
  const model = scriptedModel(rows, {
    lean: (system) => (system.includes("Rush") ? -1 : 2),
    rewrite: ({ caller }) => ({ text: `Rush, ${caller.agent}.` }),
  });
  const { births, trials, events } = await simulate(rows, { ...live, agents: 4 }, model);
  expect(births).toBe(0);
  expect(new Set(trials.children.map(({ questions }) => questions))).toEqual(new Set([10]));
  expect(trials.calls).toBeLessThan(0.16 * 4000);
  const shown = model
    .mutations()
    .flatMap(({ user }) => [...user.matchAll(/tile (\d+)/g)].map((match) => `q${match[1]}`));
  const tried = events.flatMap(({ replies = [] }) => replies.map(({ question }) => question));
  expect(shown.length).toBeGreaterThan(0);
  expect(tried.filter((question) => shown.includes(question))).toEqual([]);
});

test("exact clones never take a seat", async () => {
  const { births, deaths, trials } = await simulate(200, { agents: foundersOf("own:clone", 4), pool: "mean" });
  expect(trials.children.length).toBeGreaterThan(0);
  expect([births, deaths]).toEqual([0, 0]);
});

test("a weak agent dies at a long lag as at a short one, and its late replies are not pooled", async () => {
  const settings = {
    agents: [...foundersOf("own:informed", 3), { model: "own:liar" }],
    pool: "mean",
    calibration: "off",
  };
  async function lossesAt(lag) {
    const { events, lineage } = await simulate(60, { ...settings, lag, selection: { trialShare: 0 } });
    expect(lineage[3].died.at).toBe(20);
    return events.flatMap(({ logLoss }) => logLoss ?? []);
  }
  expect(await lossesAt(64)).toEqual(await lossesAt(1));
});

test("where evidence is dealt out, a parent is asked alone as its child is", async () => {
  const { events } = await simulate("gen:hidden-profile", {
    models: ["sim:bayes"],
    limit: 80,
    selection: { trialShare: 1 },
  });
  const [{ replies }] = events.filter(({ type }) => type === "trial");
  for (const { child, parent } of replies) expect(parent.belief).toEqual(child.belief);
});

test("answers that come long after the beliefs breed children too, from the calls already earned", async () => {
  const { manifest, rows } = await prepare(sampleRows(200), readSettings(undefined, { models: ["sim:noisy"] }));
  const [swarm, wiring] = [createSwarm(manifest, {}, manifest.founders), await wire({ manifest, rows }, {})];
  const questions = rows.map(questionOf);
  const beliefs = [];
  for await (const event of answerQuestions(swarm, wiring, questions)) if (event.type === "belief") beliefs.push(event);

  const { breeding } = withTrialRunner(wiring, swarm, manifest, {
    question: (id) => questions.find((asked) => asked.id === id),
    oracle: createOracle(rows),
  });
  for (const at of range(rows.length)) {
    learn(swarm, answeredOf(beliefs[at], questions[at], at), { answer: rows[at].answer });
    for await (const event of select(swarm.state.population, rows[at].id, swarm.settings, breeding))
      applySelection(swarm, event);
  }
  expect(swarm.population.living().some(({ generation }) => generation > 0)).toBe(true);
  expect(swarm.state.population.trials.allowance).toBeGreaterThanOrEqual(0);
});

test("on open questions a rewrite sees keys that nobody gave, and no trial sees its own", async () => {
  const rows = range(90).map((at) => ({ id: `q${at}`, question: `Name tile ${at}.`, answer: `T${at}X` }));
  const requests = [];
  async function model(request) {
    requests.push(request);
    const { caller, system, user } = request;
    const rule = user.includes('X"') ? "Put the number between T and X." : "Take care.";
    const answer = system.includes("between T and X") ? `T${caller.question.slice(1)}X` : "plain";
    const text = caller.purpose === "mutation" ? rule : `<answer>${answer}</answer>\nConfidence: 80%`;
    return { text, stop: "end", usage: { inputTokens: 1, outputTokens: 1 } };
  }
  const { events, calls, lineage } = await simulate(rows, { models: ["own:m"], agents: 4 }, model);
  expect(lineage.some(({ alive, prior }) => alive && prior.includes("between"))).toBe(true);
  expect(calls).toBe(requests.length);
  const answering = requests.filter(({ caller }) => caller.purpose !== "mutation");
  expect(answering.filter(({ system, user }) => /T\d+X/.test(system + user))).toEqual([]);
  const replies = events.flatMap(({ replies = [] }) => replies);
  expect(replies.filter(({ parent }) => parent)).toEqual([]);
  const shown = requests.flatMap(({ user }) => [...user.matchAll(/"T(\d+)X"/g)].map((match) => `q${match[1]}`));
  expect(replies.filter(({ question }) => shown.includes(question))).toEqual([]);
});

test("a wrong answer to an open question costs ten bits more, and the bar is the mean of those beside a child", () => {
  const trial = newTrial({ agent: { id: "child" } });
  const [right, wrong] = [true, false].map((isRight) => openAttempt([0.5, 0.5], isRight));
  compare(trial, "q", right, Object.entries({ parent: wrong, equal: right }), { calibration: "off" });
  expect(trial.gains.total / Math.LN2).toBeCloseTo(5);
});

test("a parent's equals have its model, and no proven lead either way", () => {
  const memberOf = (model, mean) => newMember({ model }, 0, { mean, variance: 0.005 });
  const others = [memberOf("m", 0.09), memberOf("m", 0.11), memberOf("m", -0.11), memberOf("other", 0)];
  expect(others.map((other) => isEqualOf(memberOf("m", 0), other))).toEqual([true, false, false, false]);
});

test("under --batch, trials are made directly and add no batch", async () => {
  const server = await batchServer();
  const settings = { models: [{ ...server.openai, price: PRICE }], agents: 3, rounds: 1, lag: 10, batch: true };
  const { summary } = await runIn(sampleRows(30), { ...settings, selection: { grace: 4, trialShare: 0.5 } });
  expect(summary.evolution.trials.calls).toBeGreaterThan(5);
  expect(server.direct).toHaveLength(summary.evolution.trials.calls);
  expect(server.batches).toHaveLength(3);
});

test("at a long lag the run waits for one batch of a trial every 32 questions, and with trialEvery=0 for many", async () => {
  async function batchesOf(selection) {
    const { events } = await simulateWord(200, 15, { selection });
    let graded = 0;
    return events.flatMap(({ type, agent }) => {
      if (type === "grade") graded += 1;
      return type === "trial" ? [[graded, agent]] : [];
    });
  }
  const paced = await batchesOf({});
  expect(new Set(paced.map(([graded]) => graded))).toEqual(new Set([32, 64, 96]));
  expect(new Set(paced.map(String)).size).toBe(paced.length);
  const unpaced = await batchesOf({ trialEvery: 0 });
  expect(new Set(unpaced.map(String)).size).toBeLessThan(unpaced.length);
});
