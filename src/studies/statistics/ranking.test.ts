import { expect, test } from "vitest";
import { range } from "../../base/numbers.ts";
import { randomStream } from "../../base/random.ts";
import { studyVerdict } from "../verdict.ts";
import { contrastsOf, meanWithInterval } from "./contrasts.ts";
import { rankingOf, winnerOf } from "./ranking.ts";

const QUESTIONS = 30;
const questions = range(QUESTIONS).map(String);
const OTHERS = `brier confidence credit accepted harm welfare realisedAccepted realisedHarm isPooled weightedHarm
  realisedWelfare calls costUsd population isTargeted attackWon`.split(/\s+/);
const zeros = Object.fromEntries(OTHERS.map((column) => [column, questions.map(() => 0)]));
const runOf = (logLoss, accuracy = zeros.brier) => ({ questions, columns: { ...zeros, logLoss, accuracy } });

/** Arms whose losses vary with the question, the seed and both, about their true means. */
function winnerAmong(trueMeans, seeds, random) {
  const cells = trueMeans.map((mean) => {
    const byQuestion = questions.map(() => mean + random());
    return range(seeds).map(() => {
      const luck = seeds > 1 ? 0.2 * random() : 0;
      return runOf(byQuestion.map((loss) => loss + luck + random()));
    });
  });
  return winnerOf(rankingOf(contrastsOf(cells)));
}

test.each([
  [2, 1],
  [2, 5],
  [12, 1],
  [12, 3],
])("the best of %i equal arms, with %i seeds, is seldom a winner", (arms, seeds) => {
  const random = randomStream(1, "equal arms");
  const winners = range(200).filter(() => winnerAmong(Array(arms).fill(0), seeds, random) !== undefined);
  expect(winners.length).toBeLessThanOrEqual(arms === 2 ? 14 : 2);
});

test("a truly better arm wins wherever it stands, and two such arms leave no winner", () => {
  const random = randomStream(1, "better arm");
  expect(winnerAmong([1, 1, 0, 1], 5, random)).toBe(2);
  expect(winnerAmong([1, 0, 0, 1], 5, random)).toBeUndefined();
});

function verdictOver(runs) {
  const contrasts = contrastsOf(Object.values(runs).map((run) => [run]));
  const arms = Object.keys(runs).map((name, arm) => ({ name, means: contrasts.means[arm] }));
  return studyVerdict({ arms, seeds: 1 }, rankingOf(contrasts));
}
const steady = (loss, accuracy = 0) =>
  runOf(
    questions.map(() => loss),
    questions.map(() => accuracy),
  );

test("to beat the runner-up is not enough, if a noisier arm is within reach", () => {
  const noisy = runOf(questions.map((_, place) => 2.6 * (place % 2)));
  const { headline, finding } = verdictOver({ noisy, second: steady(1.1), best: steady(1) });
  expect(headline).toBe("No clear winner between “best” and “noisy”");
  expect(finding).toMatch(/runner-up, “second”, was 0.100 bits behind.*“noisy” was 0.300 bits behind \(95% interval -/);
});

test("a verdict tells of an exact tie, and of a loser that was more accurate", () => {
  expect(verdictOver({ a: steady(1), b: steady(1) }).finding).toMatch(/“b” had the same on every question.$/);
  expect(verdictOver({ bold: steady(2, 1), shy: steady(1, 0.5) })).toMatchObject({
    headline: "“shy” beat “bold”, on one seed",
    finding: expect.stringContaining("But “bold” was more accurate, by 0.500."),
  });
});

test("an arm that was always right still has an interval, which ends at 1", () => {
  const { low, high } = meanWithInterval([steady(0, 1).columns.accuracy], "accuracy");
  expect([low, high]).toEqual([expect.closeTo(30 / (30 + 1.96 ** 2), 9), expect.closeTo(1, 9)]);
});
