// A tool of your own is a zod schema and a function. Live agents query it unaided; this scripted one needs no model.
import { defineTool, type Respondent, run } from "credence-swarm";
import { z } from "zod";

const divide = defineTool({
  description: "Gives what is left when a number is divided by 7.",
  input: z.object({ number: z.int() }),
  run: ({ number }) => number % 7,
});

const clerk: Respondent = {
  respond(_agent, { question, board }) {
    const result = board.observations.at(-1)?.result;
    const belief = question.options.map((option) => (result === undefined ? 1 / 7 : Number(option === result)));
    const query = { tool: "divide", input: { number: Number(question.id) } };
    return { kind: "report", belief, draft: { query }, calls: 1 };
  },
};

const task = [100, 365, 1024].map((number) => ({
  id: `${number}`,
  question: `What is left when ${number} is divided by 7?`,
  options: ["0", "1", "2", "3", "4", "5", "6"],
  answer: number % 7,
}));

const { summary } = await run({
  task,
  settings: { models: ["own:clerk"], agents: 1, rounds: 2, pool: "mean" },
  own: { respondents: { "own:clerk": clerk }, tools: { divide } },
});
for (const { round, logLoss } of summary.information.rounds) console.log(`Round ${round}: ${logLoss?.toFixed(3)} bits`);
