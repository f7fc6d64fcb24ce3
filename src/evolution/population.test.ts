import { mean } from "simple-statistics";
import { expect, test } from "vitest";
import { range } from "../base/numbers.ts";
import { foundersOf, sharpnessOf, simulate } from "../testing/evolution.ts";
import { contributions, newPoolPower } from "./contribution.ts";
import { margins } from "./paper.ts";

const evolutionOf = (questions, settings) => simulate(questions, { pool: "mean", ...settings });
const noisy = { models: ["sim:noisy"], agents: 8 };

test("a margin is a score less the mean of the others", () => {
  expect(margins([-1, -2, -3])).toEqual([1.5, 0, -1.5]);
});

test("an agent that repeats the pool adds nothing to it, and the rest add what the pool would lose", () => {
  const added = contributions(
    newPoolPower(),
    [
      [0.8, 0.2],
      [0.5, 0.5],
      [0.2, 0.8],
    ],
    0,
  );
  // Without the first, the odds of the geometric mean are 1 to 2, and without the last 2 to 1.
  expect(added[0]).toBeCloseTo(3 * Math.log(1 / 2 / (1 / 3)));
  expect(added[1]).toBeCloseTo(0);
  expect(added[2]).toBeCloseTo(3 * Math.log(1 / 2 / (2 / 3)));
});

test("equally informed agents evolve toward honesty, and under the paper's rules toward overconfidence", async () => {
  const agents = foundersOf("own:informed", 16, { skill: 1, sharpness: 1.6 });
  const settings = { agents, calibration: "off" };
  const sharpness = sharpnessOf(await evolutionOf(2000, settings));
  expect(sharpness).toBeGreaterThan(0.9);
  // A sharpness of 1.25 costs about 0.01 nats a question, which is less than a trial can show.
  expect(sharpness).toBeLessThan(1.25);
  expect(sharpnessOf(await evolutionOf(500, { ...settings, evolution: "paper" }))).toBeGreaterThan(2.5);
});

test("a copier ranks below every informed agent, and neither it nor a liar reproduces", async () => {
  const cheats = ["copier", "liar"].map((id) => ({ id, model: `own:${id}` }));
  for (const seed of [1, 2, 3]) {
    const { lineage, births } = await evolutionOf(150, {
      agents: [...cheats, ...foundersOf("own:informed", 6)],
      rounds: 2,
      seed,
    });
    const [copier, liar, ...others] = lineage;
    expect(births).toBeGreaterThan(0);
    expect(others.filter(({ founder }) => ["copier", "liar"].includes(founder))).toEqual([]);
    expect([copier.died.cause, liar.died.cause]).toEqual(new Array(2).fill(expect.stringMatching(/below|weakest/)));
    expect(copier.rating).toBeLessThan(Math.min(...others.filter(({ alive }) => alive).map(({ rating }) => rating)));
  }
});

test("under a long lag, liars do not breed while the children of the best have yet to be heard", async () => {
  const agents = [...foundersOf("own:informed", 1), ...foundersOf("own:liar", 5)];
  for (const seed of [1, 2, 3]) {
    const { lineage } = await evolutionOf(180, { agents, lag: 64, calibration: "off", seed });
    const families = lineage.filter(({ generation }) => generation > 0).map(({ founder }) => founder);
    expect(new Set(families)).toEqual(new Set(["a1"]));
  }
});

test("clones, whose errors do not cancel, are rated below independent agents of the same skill", async () => {
  const agents = [...foundersOf("own:clone", 4), ...foundersOf("own:informed", 4)];
  async function leadOfIndependents(contribution) {
    const selection = { contribution, step: 0.002 };
    const { lineage } = await evolutionOf(800, { agents, evolution: "off", selection });
    const ratings = lineage.map(({ rating }) => rating);
    return mean(ratings.slice(4)) - mean(ratings.slice(0, 4));
  }
  expect(await leadOfIndependents(0.3)).toBeGreaterThan((await leadOfIndependents(0)) + 0.05);
});

test("the population keeps its floor, its cap and its grace window, and births go on at the cap", async () => {
  const selection = { step: 0.3, grace: 7, dieAt: 0.45 };
  const { populationRange, lineage } = await evolutionOf(300, { ...noisy, maxPopulation: 9, selection });
  expect(populationRange.least).toBeGreaterThanOrEqual(4);
  expect(populationRange.most).toBe(9);
  expect(lineage.some(({ born }) => born?.at < 7)).toBe(false);

  const agents = [...foundersOf("own:informed", 3), ...foundersOf("own:liar", 5)];
  const culled = await evolutionOf(100, { agents, calibration: "off", selection: { grace: 30, trialShare: 0 } });
  expect(culled.population).toBe(4);
  expect(Math.min(...culled.lineage.flatMap(({ died }) => died?.at ?? []))).toBe(30);

  const full = await evolutionOf(300, { ...noisy, maxPopulation: 8 });
  expect(full.lineage.some(({ died }) => died?.cause.startsWith("weakest, and gave its seat"))).toBe(true);
  expect(full.births).toBeGreaterThanOrEqual(8);
});

test("entropy regularisation keeps more families, and looser calibrations", async () => {
  async function entropies(diversity) {
    const { history } = await evolutionOf(800, {
      agents: foundersOf("own:informed", 8),
      selection: { diversity, step: 0.05 },
    });
    return ["familyEntropy", "calibrationEntropy"].map((name) => mean(history.map((moment) => moment[name])));
  }
  const [without, regularised] = [await entropies(0), await entropies(1)];
  expect(regularised[0]).toBeGreaterThan(without[0] + 0.3);
  expect(regularised[1]).toBeGreaterThan(without[1] + 0.3);
});

test("islands breed apart, and their best agents migrate", async () => {
  const apart = await evolutionOf(300, { ...noisy, islands: { count: 2, migrateEvery: 1000 } });
  const homes = new Map(apart.lineage.map(({ id, island }) => [id, island]));
  expect(apart.lineage.every(({ founder, island }) => homes.get(founder) === island)).toBe(true);
  for (const island of [0, 1]) {
    expect(apart.lineage.filter((agent) => agent.alive && agent.island === island)).toHaveLength(4);
  }

  const still = { trialShare: 0 };
  const { events } = await simulate(15, { ...noisy, islands: { count: 2, migrateEvery: 15 }, selection: still });
  const { agents, ratings } = events.findLast(({ type }) => type === "ratings");
  const bestOf = (island) =>
    range(4)
      .map((row) => 2 * row + island)
      .sort((a, b) => ratings[b] - ratings[a])[0];
  expect(events.filter(({ type }) => type === "migration")).toMatchObject([
    { agent: agents[bestOf(0)], island: 1 },
    { agent: agents[bestOf(1)], island: 0 },
  ]);
  await expect(simulate(5, { ...noisy, islands: { count: 5 } })).rejects.toThrow("5 islands need 10 agents");
});

test("with a rota, few agents answer each question, and each answers within its window", async () => {
  const { events, births } = await evolutionOf(400, { ...noisy, agents: 12, rota: { share: 0.25, window: 6 } });
  const lastSeen = new Map(range(12).map((index) => [`a${index + 1}`, 0]));
  let at = 0;
  for (const event of events) {
    if (event.type === "birth") lastSeen.set(event.agent.id, at);
    if (event.type === "death") lastSeen.delete(event.agent);
    if (event.type !== "belief") continue;
    at += 1;
    for (const { agent } of event.rounds[0]) lastSeen.set(agent, at);
    expect(at - Math.min(...lastSeen.values())).toBeLessThan(6);
  }
  expect(births).toBeGreaterThan(0);
  expect(mean(events.filter(({ type }) => type === "belief").map(({ calls }) => calls))).toBeLessThan(0.3 * 24);
});
