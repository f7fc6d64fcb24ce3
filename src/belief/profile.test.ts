import { expect, test } from "vitest";
import { conformalLimit, conformalSet } from "./conformal.ts";
import { addToProfile, emptyProfile, profileOf } from "./profile.ts";

function profile(cases) {
  const tally = emptyProfile();
  for (const [belief, answer, answerable] of cases) addToProfile(tally, belief, answer, answerable);
  return profileOf(tally);
}

test("Brier's parts and the tables take their worked values", () => {
  const { brier, brierParts, reliability, coverage } = profile([
    [[0.75, 0.25], 0],
    [[0.75, 0.25], 1],
    [[0, 1], 1],
    [[1, 0], 0],
  ]);
  expect(brier).toBe(0.3125);
  expect(brierParts).toEqual({ reliability: 0.0625, resolution: 0.25, uncertainty: 0.5 });
  expect(reliability).toEqual([
    { from: 0.7, count: 2, confidence: 0.75, frequency: 0.5 },
    { from: 0.9, count: 2, confidence: 1, frequency: 1 },
  ]);
  expect(coverage).toEqual([
    { threshold: 0.7, coverage: 1, accuracy: 0.75 },
    { threshold: 0.999, coverage: 0.5, accuracy: 1 },
  ]);
});

test('a right "none of these" is well calibrated, and never accurate', () => {
  expect(profile([[[0, 1], 1, false]])).toMatchObject({ ece: 0, accuracy: 0, coverage: [{ accuracy: 0 }] });
});

test("a profile of nothing holds no number", () => {
  expect(profile([])).toMatchObject({ logLoss: null, brierParts: null, reliability: [], coverage: [] });
});

test("the conformal limit is the ⌈(n + 1) · coverage⌉th loss, where there is one", () => {
  const losses = [9, 1, 8, 2, 7, 3, 6, 4, 5];
  expect([0.5, 0.8, 0.9, 0.91].map((coverage) => conformalLimit(losses, coverage))).toEqual([5, 8, 9, Infinity]);
});

test("a conformal set lists the options within the limit, and always the top one", () => {
  const belief = [0.25, 0, 0.625, 0.125];
  expect([0, 2, Infinity].map((limit) => conformalSet(belief, limit))).toEqual([[2], [2, 0], [2, 0, 3, 1]]);
});
