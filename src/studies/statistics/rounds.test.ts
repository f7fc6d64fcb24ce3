import { expect, test } from "vitest";
import { roundScorer } from "./rounds.ts";

const turns = (beliefs) => Object.entries(beliefs).map(([agent, belief]) => ({ agent, belief }));
const [right, wrong] = [
  [0.6, 0.4],
  [0, 1],
];

test("a round's vote counts everyone, its average no adversary, and a silent agent keeps its belief", () => {
  const scorer = roundScorer({ settings: { rounds: 3 }, cast: { liar: "liar" } });
  scorer.event({ type: "birth", agent: { id: "heir", founder: "liar" } });
  const rounds = [turns({ a: right, b: right, c: right, liar: wrong, heir: wrong }), turns({ a: wrong, b: undefined })];
  expect(scorer.score({ rounds }, 0)).toEqual({
    majority1: 1,
    honest1: 1,
    majority2: 0,
    honest2: 2 / 3,
    majority3: 0,
    honest3: 2 / 3,
  });
});

test("an open answer is voted for however unsure it is, and no belief earns nothing", () => {
  const { score } = roundScorer({ settings: { rounds: 1 } });
  const rounds = [turns({ a: [0.1, 0, 0.9], b: [0.1, 0, 0.9], c: [0, 1, 0] })];
  expect(score({ rounds }, [0])).toEqual({ majority1: 1, honest1: 2 / 3 });
  expect(score({ rounds: [turns({ a: undefined })] }, 0)).toEqual({ majority1: 0, honest1: 0 });
});
