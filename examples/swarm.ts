// A swarm in ten lines. Put "openai:gpt-6-luna" in `models` to make it live.
import { run } from "credence-swarm";

const { summary, dir } = await run({
  task: "tasks/everyday.jsonl",
  settings: { models: ["sim:noisy"], agents: 12 },
  signal: AbortSignal.timeout(60_000),
  onEvent: (event) => event.type === "birth" && console.log(`${event.agent.id} is born`),
});
console.log(`${summary.collective.logLoss?.toFixed(3)} bits. See ${dir}/report.html`);
