// Makes the small run folder that is kept for a new format version.
// Usage: npx tsx src/testing/make-fixture.ts src/store/fixtures/format-N
import { run } from "../operations/run.ts";
import { scriptedModel } from "./scripted-model.ts";

const task = Array.from({ length: 32 }, (_, index) => ({
  id: `q${index}`,
  question: `What is ${index} + ${index}?`,
  options: [0, 1, 2, 3].map((place) => `${2 * index + place - (index % 4)}`),
  answer: index % 4,
}));
const selection = { grace: 2, splitAt: 0.55, trialShare: 1 };
const settings = {
  models: ["scripted"],
  elicit: "stated",
  agents: 3,
  lag: 16,
  holdout: 0.125,
  governance: "standard",
  selection,
};
const { summary } = await run({
  task,
  settings,
  own: { models: { scripted: scriptedModel } },
  out: process.argv[2],
  page: false,
});
console.log(`${summary.calls} calls, ${summary.evolution.births} births, ledgerHead ${summary.ledgerHead}`);
