import fc from "fast-check";
import { expect, test } from "vitest";
import { sum } from "../base/numbers.ts";
import { normalize } from "./belief.ts";
import { geometricPool, meanPool, productPool, votePool } from "./pools.ts";
import { addToTally, brier, credit, emptyTally, logLoss, scoreOf } from "./scores.ts";

const belief = fc.array(fc.integer({ min: 1, max: 100 }), { minLength: 3, maxLength: 3 }).map(normalize);
const near = (values) => values.map((value) => expect.closeTo(value, 9));

test("scores take their worked values", () => {
  expect(logLoss([0.9, 0.1], 0)).toBeCloseTo(0.152, 3);
  expect(logLoss([1, 0], 1)).toBeCloseTo(13.288, 3);
  expect(logLoss([1, 0], 0)).toBe(0);
  expect(brier([1, 0], 1)).toBe(2);
  expect(credit([0.4, 0.4, 0.2], 1)).toBe(0.5);
});

test("ECE puts certainty in the last bin, and a mean over nothing is null", () => {
  const tally = emptyTally();
  expect(scoreOf(tally)).toEqual({ logLoss: null, brier: null, ece: null, accuracy: null });
  addToTally(tally, [1, 0], 1);
  addToTally(tally, [0.9, 0.1], 0);
  addToTally(tally, [0.6, 0.4], 0);
  expect(scoreOf(tally).ece).toBeCloseTo((0.9 + 0.4) / 3);
});

test("an honest belief minimises expected log-loss", () => {
  const expected = (truth, stated) => sum(truth.map((p, answer) => p * logLoss(stated, answer)));
  const property = fc.property(belief, belief, (truth, lie) => expected(truth, truth) <= expected(truth, lie) + 1e-12);
  fc.assert(property, { seed: 1 });
});

test("fixed pools take their worked values", () => {
  const beliefs = [
    [0.9, 0.1],
    [0.5, 0.5],
  ];
  expect(meanPool(beliefs)).toEqual(near([0.7, 0.3]));
  expect(meanPool(beliefs, [3, 1])).toEqual(near([0.8, 0.2]));
  expect(productPool(beliefs)).toEqual(near([0.9, 0.1]));
  expect(geometricPool(beliefs)).toEqual(near([0.75, 0.25]));
  expect(votePool(beliefs)).toEqual(near([0.75, 0.25]));
});

test("opposite certainties multiply to an even belief", () => {
  const beliefs = [
    [1, 0],
    [0, 1],
  ];
  expect(productPool(beliefs)).toEqual([0.5, 0.5]);
});
