import { sum } from "../base/numbers.ts";
import { type Belief, FLOOR, normalize } from "../belief/belief.ts";

/** How to turn a raw belief into a probability: raise it to a power, then mix it with a share of the uniform. */
export interface Hypothesis {
  sharpness: number;
  uniformShare: number;
}

// Ledgers store distributions over this grid, row by row, so it must stay as it is. The powers are whole eighths, so
// that square roots and products give them all, at a fraction of the cost of exponentials.
const EIGHTHS = [1, 2, 3, 4, 6, 8, 12, 16, 24];
const UNIFORM_SHARES = [0, 0.03, 0.15, 0.6];
const GRID = EIGHTHS.flatMap((eighths) =>
  UNIFORM_SHARES.map((uniformShare): Hypothesis => ({ sharpness: eighths / 8, uniformShare })),
);

/** No hypothesis falls below this, so that an agent whose model changes its ways can be learned anew. */
const LEAST_MASS = 1e-12;

/** A loose distribution about one hypothesis. `width` is the standard deviation of the logarithm of the sharpness. */
export function calibrationAround(centre: Hypothesis, width = 0.5): number[] {
  const logMass = ({ sharpness, uniformShare }: Hypothesis): number =>
    -((Math.log(sharpness / centre.sharpness) / width) ** 2) / 2 -
    (2 * Math.abs(uniformShare - centre.uniformShare)) / width;
  return normalize(GRID.map((hypothesis) => Math.exp(logMass(hypothesis))));
}

/** A founder leans a little toward taking its model at its word. */
export const FOUNDER_CALIBRATION: readonly number[] = calibrationAround({ sharpness: 1, uniformShare: 0 }, 1);

/** A distribution in two numbers: the geometric mean of its sharpness, and the mean of its uniform share. */
export function centreOf(calibration: readonly number[]): Hypothesis {
  const mean = (of: (hypothesis: Hypothesis) => number): number =>
    sum(GRID.map((hypothesis, index) => calibration[index] * of(hypothesis)));
  return {
    sharpness: Math.exp(mean(({ sharpness }) => Math.log(sharpness))),
    uniformShare: mean(({ uniformShare }) => uniformShare),
  };
}

/** Tempers a posterior toward the founders' prior (swarm paper, Lemma 10.3). A share of 1 forgets all of it. */
export function tempered(calibration: readonly number[], share: number): number[] {
  return normalize(calibration.map((mass, index) => mass ** (1 - share) * FOUNDER_CALIBRATION[index] ** share));
}

const ROWS = EIGHTHS.length;
const COLUMNS = UNIFORM_SHARES.length;
const totals = new Float64Array(ROWS);
let powers = new Float64Array(0);

/** Fills `powers` with each option's probability to each power of the grid, and `totals` with their sums by power. */
function raise(belief: Belief): void {
  if (powers.length < ROWS * belief.length) powers = new Float64Array(ROWS * belief.length);
  totals.fill(0);
  for (let option = 0; option < belief.length; option++) {
    const first = option * ROWS;
    const eighth = Math.sqrt(Math.sqrt(Math.sqrt(Math.max(belief[option], FLOOR))));
    let power = 1;
    for (let row = 0, reached = 0; row < ROWS; row++) {
      for (; reached < EIGHTHS[row]; reached++) power *= eighth;
      powers[first + row] = power;
      totals[row] += power;
    }
  }
}

/** The calibrated report: the posterior predictive (swarm paper, §3.1 to 3.3). */
export function calibrate(calibration: readonly number[], belief: Belief): number[] {
  raise(belief);
  const report = belief.map(() => 0);
  for (let row = 0; row < ROWS; row++) {
    let kept = 0;
    let spread = 0;
    for (let column = 0; column < COLUMNS; column++) {
      kept += calibration[row * COLUMNS + column] * (1 - UNIFORM_SHARES[column]);
      spread += calibration[row * COLUMNS + column] * UNIFORM_SHARES[column];
    }
    kept /= totals[row];
    spread /= belief.length;
    for (let option = 0; option < report.length; option++)
      report[option] += kept * powers[option * ROWS + row] + spread;
  }
  return report;
}

/** Bayes' rule, given that the agent stated `belief` and the truth was `answer`. */
export function updateCalibration(calibration: readonly number[], belief: Belief, answer: number): number[] {
  raise(belief);
  const posterior = calibration.slice();
  const chance = 1 / belief.length;
  let evidence = 0;
  for (let row = 0, index = 0; row < ROWS; row++) {
    const sharpened = powers[answer * ROWS + row] / totals[row];
    for (let column = 0; column < COLUMNS; column++, index++) {
      const likelihood = sharpened + UNIFORM_SHARES[column] * (chance - sharpened);
      posterior[index] = Math.max(posterior[index] * likelihood, LEAST_MASS);
      evidence += posterior[index];
    }
  }
  const scale = 1 / evidence;
  for (let index = 0; index < posterior.length; index++) posterior[index] *= scale;
  return posterior;
}
