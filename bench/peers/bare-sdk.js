// The least that the job can take with the official SDK: one queue, and nothing recorded or learned.
import OpenAI from "openai";
import PQueue from "p-queue";
import { AGENTS, IN_FLIGHT, messagesFor, questions, responseFormat } from "./workload.js";

const client = new OpenAI({ maxRetries: 0 });
const queue = new PQueue({ concurrency: IN_FLIGHT });

async function ask(agent, question, posts) {
  const request = { model: "bench", messages: messagesFor(agent, question, posts), response_format: responseFormat };
  const { choices } = await queue.add(() => client.chat.completions.create(request));
  return JSON.parse(choices[0].message.content);
}

const round = (question, posts) => Promise.all(AGENTS.map((agent) => ask(agent, question, posts)));
await Promise.all(questions.map(async (question) => round(question, await round(question, []))));
