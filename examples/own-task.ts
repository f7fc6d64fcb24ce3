// A task of your own is an array of rows in the native format.
import { run, type TaskRow } from "credence-swarm";

const task: TaskRow[] = Array.from({ length: 200 }, (_, index) => ({
  id: `n${index}`,
  question: `What is left when ${index} is divided by 3?`,
  options: ["0", "1", "2"],
  answer: index % 3,
  topic: index < 100 ? "two digits" : "three digits",
}));

const { summary } = await run({ task, settings: { models: ["sim:noisy"] } });
console.log(`${summary.questions} questions, ${summary.collective.logLoss?.toFixed(3)} bits`);
