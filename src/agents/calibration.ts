import { sum } from "../base/numbers.ts";
import { type Belief, flooredLog, normalize } from "../belief/belief.ts";

// Hypothesis (s, m) says that the truth follows the raw belief raised to the power s, mixed with a share m of the
// uniform. Swarm files and ledgers store distributions over this grid, row by row, so it must stay as it is.
const SHARPNESS = [0.1, 0.25, 0.4, 0.55, 0.75, 1, 1.4, 2, 3];
const UNIFORM_SHARE = [0, 0.03, 0.15, 0.6];

/** A founder leans a little toward taking its model at its word. */
export const FOUNDER_CALIBRATION: readonly number[] = normalize(
  SHARPNESS.flatMap((sharpness) => UNIFORM_SHARE.map((share) => Math.exp(-(Math.log(sharpness) ** 2) / 2 - 2 * share))),
);

/** Calls `visit` with the belief sharpened to each power of the grid. The array that it gets is reused. */
function forEachSharpening(belief: Belief, visit: (sharpened: Belief, firstHypothesis: number) => void): void {
  const logs = belief.map(flooredLog);
  const sharpened = [...belief];
  for (let row = 0; row < SHARPNESS.length; row++) {
    for (let option = 0; option < logs.length; option++) sharpened[option] = Math.exp(SHARPNESS[row] * logs[option]);
    const total = sum(sharpened);
    for (let option = 0; option < logs.length; option++) sharpened[option] /= total;
    visit(sharpened, row * UNIFORM_SHARE.length);
  }
}

/** The calibrated report: the posterior predictive (swarm paper, §3.1 to 3.3). */
export function calibrate(calibration: readonly number[], belief: Belief): number[] {
  const report = belief.map(() => 0);
  forEachSharpening(belief, (sharpened, first) => {
    let kept = 0;
    let spread = 0;
    UNIFORM_SHARE.forEach((share, column) => {
      kept += calibration[first + column] * (1 - share);
      spread += (calibration[first + column] * share) / belief.length;
    });
    for (let option = 0; option < report.length; option++) report[option] += kept * sharpened[option] + spread;
  });
  return report;
}

/** Bayes' rule, given that the agent stated `belief` and the truth was `answer`. */
export function updateCalibration(calibration: readonly number[], belief: Belief, answer: number): number[] {
  const posterior = [...calibration];
  forEachSharpening(belief, (sharpened, first) => {
    UNIFORM_SHARE.forEach((share, column) => {
      posterior[first + column] *= (1 - share) * sharpened[answer] + share / belief.length;
    });
  });
  return normalize(posterior);
}
