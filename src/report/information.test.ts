import { expect, test } from "vitest";
import { scripted, yesRows } from "../testing/boards.ts";
import { runIn } from "../testing/runs.ts";
import { influenceOf } from "./board.ts";
import { fisherRao } from "./information.ts";

test("Fisher-Rao lengths have their worked values", () => {
  expect(fisherRao([1, 0], [0, 1])).toBeCloseTo(Math.PI, 12);
  expect(fisherRao([0.5, 0.5], [1, 0])).toBeCloseTo(Math.PI / 2, 12);
  expect(fisherRao([0.3, 0.7], [0.3, 0.7])).toBe(0);
});

test("averaging (0.9, 0.1) with (0.1, 0.9) takes both to 1 bit with no call, and is booked to consensus", async () => {
  const rows = yesRows(1, { beliefs: { ana: [0.9, 0.1], bo: [0.1, 0.9] } });
  const { summary } = await runIn(rows, { discussion: "average" });
  const [sealed, averaged] = summary.information.rounds;
  expect(summary.calls).toBe(2);
  expect(sealed.logLoss).toBeCloseTo((0.152 + 3.322) / 2, 3);
  expect(sealed.disagreement).toBeCloseTo(0.531, 3);
  expect(averaged).toMatchObject({ logLoss: 1, tools: 0, evidence: 0, disagreement: 0, gap: null });
  expect(averaged.consensus).toBeCloseTo(1 - sealed.logLoss, 12);
  expect(summary.information.pathLength).toBeCloseTo(Math.asin(0.8), 12);
});

test.each([
  ["gen:parity", { evidence: -1, tools: 0, consensus: 0, gap: 0 }],
  ["gen:routing", { evidence: 0, tools: -1, consensus: 0, gap: 0 }],
])("%s's bit is booked to where it came from", async (task, expected) => {
  const { summary } = await runIn(task, { models: ["sim:bayes"], limit: 10, rounds: 3, settleAt: 0 });
  for (const [name, value] of Object.entries(expected))
    expect(summary.information.rounds[1][name]).toBeCloseTo(value, 9);
});

test("a swarm that follows a confident wrong agent is flagged, and its flips are counted", async () => {
  const follows = (id, { round, position }) => ({
    belief: position === 1 && (id === "eve" || round > 1) ? [0.05, 0.95] : [0.6, 0.4],
  });
  const { information } = (await scripted(yesRows(3), ["ana", "bo", "eve"], {}, follows)).summary;
  expect(information.lockedIn).toEqual({ count: 1, questions: ["q1"] });
  expect(information.rounds[1]).toMatchObject({ rightToWrong: 2, wrongToRight: 0 });
});

test("the hub of a star has √n times the influence of each of its n spokes", () => {
  const edges = ["a", "b", "c", "d"].flatMap((spoke) => [
    { reader: spoke, author: "hub", binding: 1 },
    { reader: "hub", author: spoke, binding: 1 },
  ]);
  const influence = influenceOf(edges);
  expect(influence.get("hub") / influence.get("a")).toBeCloseTo(2, 2);
  expect(influenceOf([{ reader: "fan", author: "star", binding: 1 }]).get("star")).toBeGreaterThan(0.9);
});
