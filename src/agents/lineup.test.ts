import { expect, test } from "vitest";
import { range } from "../base/numbers.ts";
import { randomStream } from "../base/random.ts";
import { inTaskOrder, lineUp } from "./lineup.ts";

const ordersOf = (options) =>
  new Set(
    range(200).map((seed) =>
      lineUp(options, randomStream(seed))
        .map(({ option }) => option)
        .join(""),
    ),
  );

test.each(["slate", "vitamin A and vitamin D", "all mammals"])("options beside %j take every order", (option) => {
  expect(ordersOf(["red", "green", option]).size).toBe(6);
});

test.each(["All of the above", "None of these", "both A and B", "A and B", "(a) or (b)", "Neither"])(
  "options beside %j keep their order",
  (option) => {
    expect([...ordersOf(["red", "green", option])]).toEqual(["012"]);
  },
);

test("probabilities go back to the task's own order", () => {
  const lineup = lineUp(["0.1", "0.2", "0.3", "0.4"], randomStream(3));
  const stated = lineup.map(({ text }) => Number(text));
  expect(inTaskOrder(lineup, stated)).toEqual([0.1, 0.2, 0.3, 0.4]);
});
