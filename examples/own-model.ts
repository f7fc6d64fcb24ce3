// A model of your own is one function: a request in, a reply out. It is prompted, retried and journalled like any other.
import { type Model, run } from "credence-swarm";

/** Stands in for a call to your own service. It believes in long options. */
const longWinded: Model = async ({ user }) => {
  const options = [...user.matchAll(/^([A-Z])\. (.+)$/gm)];
  const total = options.reduce((length, [, , text]) => length + text.length, 0);
  const probabilities = Object.fromEntries(options.map(([, label, text]) => [label, text.length / total]));
  const text = JSON.stringify({ explanation: "Longer options are more often right.", probabilities });
  return { text, stop: "end", usage: { inputTokens: 0, outputTokens: 0 } };
};

const { summary } = await run({
  task: "tasks/everyday.jsonl",
  settings: { models: ["own:long-winded"], agents: 2, rounds: 1, evolution: "off" },
  own: { models: { "own:long-winded": longWinded } },
});
console.log(
  `${summary.calls} calls, ${summary.failedCalls} failed, accuracy ${summary.collective.accuracy?.toFixed(2)}`,
);
