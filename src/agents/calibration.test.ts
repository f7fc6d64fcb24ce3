import { expect, test } from "vitest";
import { range, sum } from "../base/numbers.ts";
import { calibrate, FOUNDER_CALIBRATION, updateCalibration } from "./calibration.ts";

function trained(belief, answers) {
  return answers.reduce((prior, answer) => updateCalibration(prior, belief, answer), FOUNDER_CALIBRATION);
}

test("an agent that says 99% and is right 70% of the time learns to report about 70%", () => {
  const answers = range(300).map((index) => (index % 10 < 7 ? 0 : 1));
  const report = calibrate(trained([0.99, 0.01], answers), [0.99, 0.01]);
  expect(report[0]).toBeCloseTo(0.7, 1);
  expect(sum(report)).toBeCloseTo(1, 12);
});

test("a timid agent that is always right is sharpened", () => {
  expect(calibrate(trained([0.7, 0.3], new Array(100).fill(0)), [0.7, 0.3])[0]).toBeGreaterThan(0.9);
});

test("the update is exact Bayes: the chance of two answers is the same in either order", () => {
  const belief = [0.8, 0.15, 0.05];
  const chance = (first, second) =>
    calibrate(FOUNDER_CALIBRATION, belief)[first] * calibrate(trained(belief, [first]), belief)[second];
  expect(chance(0, 2)).toBeCloseTo(chance(2, 0), 12);
});
