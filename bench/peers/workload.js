// The job that every contender does: 8 agents answer each question, read one another, and answer again.
import { readFileSync } from "node:fs";

export const AGENTS = Array.from({ length: 8 }, (_, index) => `a${index + 1}`);
export const IN_FLIGHT = 64;

export const questions = readFileSync(process.argv[2], "utf8")
  .split("\n")
  .map((line) => JSON.parse(line));

const objectOf = (properties) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const probability = { type: "number" };
const schema = objectOf({
  explanation: { type: "string" },
  probabilities: objectOf({ A: probability, B: probability, C: probability, D: probability }),
});
export const responseFormat = { type: "json_schema", json_schema: { name: "reply", strict: true, schema } };

export function messagesFor(agent, { question, options }, posts) {
  const listed = options.map((option, index) => `${"ABCD"[index]}. ${option}`);
  return [
    { role: "system", content: `You are ${agent}. Give a probability for each option.` },
    { role: "user", content: [question, ...listed, ...posts.map((post) => JSON.stringify(post))].join("\n") },
  ];
}
