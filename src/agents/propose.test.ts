import { expect, test } from "vitest";
import { answerIn } from "./propose.ts";

test.each([
  ["Answer: **18** dollars", "18 dollars"],
  ["Answer: 2**10", "2**10"],
  ["Final Answer: The final answer is $\\boxed{18}$.", "\\boxed{18}"],
  ["Answer: The answer is 18. I hope this helps.", "18"],
  ["Answer: 18 (nine times two)", "18"],
  ["Answer: 3\nNo, wait.\nAnswer: 4", "4"],
  ["**Answer:** 18", "18"],
  ["**Final Answer: 18**", "18"],
  ["Answer:\n\n18\n", "18"],
  ["So \\boxed{\\frac{1}{2}} it is.", "\\boxed{\\frac{1}{2}}"],
  ["9 * 2 = 18.\nThe answer is 18.", "18."],
  ["18", "18"],
  ["<think>Answer: 3</think>I cannot tell.", undefined],
  ["The answer is hard to find.\nI give up.", undefined],
])("the answer in %j", (reply, answer) => {
  expect(answerIn(reply)).toBe(answer);
});
