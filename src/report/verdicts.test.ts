import { expect, test } from "vitest";
import { range, sum } from "../base/numbers.ts";
import { normalize } from "../belief/belief.ts";
import { compare, report } from "../index.ts";
import { ledgerOf, tempDir, toJsonLines } from "../testing/files.ts";
import { textOf } from "../testing/folders.ts";
import { panel } from "../testing/panels.ts";
import { credence, runIn, sampleRows } from "../testing/runs.ts";
import { fileOf } from "../testing/tasks.ts";
import { shareInterval } from "./intervals.ts";

const TIE = { estimate: 0, low: 0, high: 0 };
const bent = (belief, power) => normalize(belief.map((probability) => probability ** power));
const summaryOf = async (rows, settings = {}, options = {}) =>
  (await runIn(rows, settings, { page: false, ...options })).summary;
const withTopics = (rows) => rows.map((row, index) => ({ ...row, topic: `t${index % 3}` }));

test.each([{}, { feedback: { share: 0.5, delay: 7 } }, { holdout: 0.3 }, { rounds: 2 }, { calibration: "off" }])(
  "one agent ties with itself, with %o",
  async (settings) => {
    const summary = await summaryOf(withTopics(panel(150, (see) => ({ ann: bent(see(1), 4) }))), settings);
    expect(summary.differences.calibratedLeader.logLoss).toEqual(TIE);
    expect(summary.verdict).toEqual({ result: "unclear", sentence: expect.stringContaining("tied") });
    expect(summary.breakdown).toMatchObject({ pooling: TIE, discussion: TIE });
    expect(summary.breakdown.calibration.high).toBeLessThan(0);
  },
);

test.each(["learned", "mean", "rating"])("clones do not earn their cost under pool=%s", async (pool) => {
  const results = [];
  for (const seed of range(40)) {
    const power = [0.25, 0.5, 1, 4][seed % 4];
    const clones = (belief) => Object.fromEntries(range(4).map((place) => [`clone${place}`, belief]));
    results.push(
      (
        await summaryOf(
          panel(120, (see) => clones(bent(see(1.5), power)), seed),
          { pool },
        )
      ).verdict.result,
    );
  }
  expect(results.filter((result) => result === "better").length).toBeLessThanOrEqual(1);
});

test("independent agents do, and the steps add up to the whole gain", async () => {
  const rows = panel(300, (see) => ({ ann: see(1), bob: see(1), cy: see(1) }));
  const { verdict, breakdown, differences } = await summaryOf(rows);
  expect(verdict.result).toBe("better");
  expect(breakdown.pooling).toEqual(differences.calibratedLeader.logLoss);
  expect(Math.abs(breakdown.calibration.estimate)).toBeLessThan(0.03);
});

test("a gain from shared evidence is booked to the discussion, in the terminal and on the page too", async () => {
  const out = tempDir();
  const { stdout } = await credence([
    "run",
    "gen:parity",
    "--model",
    "sim:bayes",
    "--limit",
    "40",
    "--set",
    "pool=mean",
    "--out",
    out,
  ]);
  expect(stdout).toMatch(/changed\sthe\scollective's\sby\s-1\.000\s±/);
  expect(textOf(out, "report.html")).toMatch(/Where the gain came from.*Discussion.*-1\.000/s);
});

test("idle rounds add no gain and no welfare, also as agents split and die", async () => {
  const settings = { models: ["sim:noisy"], lag: 4, feedback: { delay: 2 } };
  // Both runs get the same calls for trials, so the same agents live in both.
  const withRounds = (rounds) => ({ ...settings, rounds, selection: { trialShare: 0.75 / rounds } });
  const [one, three] = await Promise.all([1, 3].map((rounds) => summaryOf(sampleRows(120), withRounds(rounds))));
  expect(three.evolution.deaths).toBeGreaterThan(0);
  expect(three.breakdown.discussion).toEqual(TIE);
  expect(three.governance.realised.welfare).toBeCloseTo(one.governance.realised.welfare, 9);
});

test("the leader learns from answers that come after the run", async () => {
  const rows = panel(300, (see) => ({ sage: bent(see(2), 3), ann: bent(see(0.3), 9), bob: bent(see(0.3), 9) }));
  const { dir } = await runIn(
    rows.map(({ answer: _, ...row }) => row),
    {},
  );
  const answers = fileOf("answers.jsonl", toJsonLines(rows.map(({ id, answer }) => ({ id, answer: "abc"[answer] }))));
  const { summary } = await report(dir, { answers, answerFormat: "text" });
  expect(summary.baselines.calibratedLeader.logLoss).toBeLessThan(summary.baselines.bestAgent.logLoss);
  expect(summary.verdict.result).toBe("worse");
});

test("the best agent is scored on every question, and a question that nobody answered earns nothing", async () => {
  const sure = {
    respond: (_, { position }) =>
      position % 2 ? { kind: "absent", calls: 0 } : { kind: "report", belief: [1, 0, 0, 0], calls: 1 },
  };
  const rows = sampleRows(40).map((row) => ({ ...row, answer: 0 }));
  const settings = { models: ["own:sure"], agents: 2, rounds: 1, pool: "mean", evolution: "off" };
  const { summary, dir } = await runIn(rows, settings, { own: { respondents: { "own:sure": sure } } });
  for (const score of [summary.collective, ...Object.values(summary.baselines)]) expect(score.accuracy).toBe(0.5);
  expect(summary.baselines.bestAgent).toMatchObject({ logLoss: 1, questions: 20 });
  expect(summary.answered).toMatchObject({ questions: 20, logLoss: 0, accuracy: 1 });
  expect(textOf(dir, "report.html")).toContain("On the 20 that were answered, log-loss is 0.000 and accuracy 100.0%");
});

test("the arm single learns as the swarm does, so copies of one model tie with it", async () => {
  const bold = {
    respond: (_, { question }) => ({
      kind: "report",
      belief: range(4).map((at) => +(at === question.id.length % 4)),
      calls: 1,
    }),
  };
  const { summary } = await compare({
    task: sampleRows(60),
    settings: { models: ["own:bold"], agents: 3, rounds: 1, evolution: "off" },
    arms: [{ name: "single" }, { name: "swarm" }],
    own: { respondents: { "own:bold": bold } },
    seeds: 2,
    out: tempDir(),
  });
  expect(summary.arms[1].difference.logLoss).toMatchObject(TIE);
});

test("with no birth, evolution neither pays nor harms", async () => {
  const { evolution } = await summaryOf(sampleRows(60), { models: ["sim:noisy"], holdout: 0.75, seed: 4 });
  expect(evolution).toMatchObject({ births: 0, holdout: { difference: { logLoss: TIE } } });
  expect(evolution.holdout.verdict).toEqual({ result: "unknown", sentence: expect.stringMatching(/^Nothing evolved/) });
});

test("40 right of 40 has Wilson's interval", () => {
  expect(shareInterval(range(40).map(() => 1))).toEqual({ estimate: 1, low: expect.closeTo(0.912, 3), high: 1 });
});

test("a grade is revealed only if the run lasts long enough to learn from it", async () => {
  const ledger = ledgerOf((await runIn(sampleRows(10), { models: ["sim:noisy"], feedback: { delay: 4 } })).dir);
  expect(sum(ledger.map(({ revealed }) => (revealed ? 1 : 0)))).toBe(6);
  expect(ledger.filter(({ type }) => type === "ratings")).toHaveLength(6);
});

test.each([[[5, 5, 5, 5]], [[0.5, 0.5]], [[Number.NaN, 1, 0, 0]], [[1.5, -0.5, 0, 0]], [undefined]])(
  "an own respondent or pool that gives %j stops the run",
  async (belief) => {
    const respondents = { "own:odd": { respond: () => ({ kind: "report", belief, calls: 1 }) } };
    const rows = sampleRows(1);
    await expect(runIn(rows, { models: ["own:odd"] }, { own: { respondents } })).rejects.toThrow(
      /own:odd gave .* q0. Give 4/,
    );
    const pool = () => ({ combine: () => ({ belief }) });
    await expect(runIn(rows, { models: ["sim:noisy"] }, { own: { pool } })).rejects.toThrow(/Your pool gave/);
  },
);
