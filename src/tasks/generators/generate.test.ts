import { expect, test } from "vitest";
import { range, sum } from "../../base/numbers.ts";
import { randomStream } from "../../base/random.ts";
import { entropy } from "../../belief/belief.ts";
import { logLoss } from "../../belief/scores.ts";
import { runIn } from "../../testing/runs.ts";
import { expectedInformation, posterior, statesGiven } from "../world.ts";
import { generateRows } from "./generate.ts";
import { realize } from "./scenario.ts";
import { sensors } from "./sensors.ts";

const NAMES = ["sensors", "hidden-profile", "parity", "routing", "causal"].map((name) => `gen:${name}`);
const bayes = { models: ["sim:bayes"], pool: "mean", limit: 40 };
const lossOf = async (task, settings) => (await runIn(task, { ...bayes, ...settings })).summary.collective.logLoss;

test.each(NAMES)("%s is seeded, and its posterior is exact: its log-loss averages to its entropy", (name) => {
  const rows = generateRows(name, { seed: 1, limit: 1000 });
  expect(generateRows(name, { seed: 1, limit: 5 })).toEqual(rows.slice(0, 5));
  expect(generateRows(name, { seed: 2, limit: 5 })[4].world).not.toEqual(rows[4].world);
  const excess = rows.map(({ world, evidence, tools = [], options, answer }) => {
    const results = tools.flatMap(({ queries }) => queries.map(({ result }) => result));
    const exact = posterior(world, [...evidence.flat(), ...results], options.length);
    return logLoss(exact, answer) - entropy(exact);
  });
  expect(Math.abs(sum(excess) / rows.length)).toBeLessThan(0.06);
});

test("a question's text, options and world are the same whatever its answer", () => {
  const scenario = sensors(randomStream(1));
  const rows = range(20).map((draw) => realize(scenario, randomStream(2, draw)));
  expect(new Set(rows.map(({ answer }) => answer)).size).toBe(3);
  expect(new Set(rows.map(({ question, options, world }) => JSON.stringify([question, options, world]))).size).toBe(1);
});

test("a tracker is worth one bit or none, once it is known which works", () => {
  const [{ world, tools, evidence }] = generateRows("gen:routing", { seed: 1, limit: 1 });
  const worth = (known) =>
    tools[0].queries.map(({ outcomes }) => expectedInformation(world, statesGiven(world, known), outcomes, 2));
  expect(worth(evidence[0]).sort()).toEqual([0, 1]);
});

test.each([2, 6, 9])("with %i exact Bayesians, four rounds turn scattered evidence into knowledge", async (agents) => {
  const losses = async (task) => [await lossOf(task, { agents, rounds: 1 }), await lossOf(task, { agents, rounds: 4 })];
  expect(await losses("gen:parity")).toEqual([1, 0]);
  expect(await losses("gen:routing")).toEqual([1, 0]);
  const [sealed, shared] = await losses("gen:hidden-profile");
  expect(shared).toBeLessThan(sealed / 2);
  const [watching, intervening] = await losses("gen:causal");
  expect(watching).toBeCloseTo(Math.log2(3), 9);
  expect(intervening).toBeLessThan(watching - 0.2);
});

test.each(["blind", "agents"])("routing by the board gains half a bit over routing=%s", async (routing) => {
  const loss = await lossOf("gen:routing", { routing, agents: 2, limit: 225 });
  // Three standard errors.
  expect(Math.abs(loss - 0.5)).toBeLessThan(0.1);
});

test("the board waits for the fact that it needs to come round a ring", async () => {
  const [row] = generateRows("gen:routing", { seed: 1, limit: 1 });
  const rows = range(20).map((id) => ({ ...row, id: `q${id}`, evidence: [...row.evidence, [], [], []] }));
  expect(await lossOf(rows, { agents: 5, topology: "ring", rounds: 6 })).toBe(0);
});

test.each([
  {},
  { topology: "ring", rounds: 2 },
  { discussion: "average" },
  { discussion: "average", pool: "learned" },
  { pool: "product" },
])("a closed board (%j) never beats the exact posterior of its starting evidence in expectation", async (settings) => {
  // Every set of readings, with every answer, weighted by its probability: the expectation is exact.
  const scenario = sensors(randomStream(3));
  const clues = scenario.clues.slice(0, 4);
  const { question, options, world } = realize({ ...scenario, clues }, randomStream(4));
  const hands = clues.reduce(
    (all, clue) => all.flatMap((facts) => Object.keys(clue).map((fact) => [...facts, fact])),
    [[]],
  );
  const rows = hands.map((facts, id) => ({
    id: `${id}`,
    question,
    options,
    world,
    answer: id % 3,
    evidence: facts.map((fact) => [fact]),
  }));
  const beliefs = [];
  const onEvent = (event) => event.type === "belief" && beliefs.push(event.collective);
  await runIn(rows, { ...bayes, limit: 81, agents: 4, rounds: 3, order: "file", ...settings }, { onEvent });
  const expectedLoss = (beliefOf) =>
    sum(
      hands.flatMap((facts, id) =>
        range(3).map(
          (answer) =>
            facts.reduce((chance, fact) => chance * world.likelihoods[fact][answer], 1 / 3) *
            logLoss(beliefOf(id), answer),
        ),
      ),
    );
  const gap = expectedLoss((id) => beliefs[id]) - expectedLoss((id) => posterior(world, hands[id], 3));
  if (Object.keys(settings).length === 0) expect(gap).toBeCloseTo(0, 9);
  else expect(gap).toBeGreaterThan(0);
});

test("an unknown generator, and sim:bayes on a task with no world, are refused", async () => {
  await expect(lossOf("gen:party", {})).rejects.toThrow('Did you mean "gen:parity"');
  await expect(lossOf([{ id: "q", question: "?", options: ["a", "b"] }], {})).rejects.toThrow('has no "world"');
});
