// The job as a LangGraph.js graph that fans out to the agents twice, over 8 questions at a time.
import { Annotation, END, Send, START, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { AGENTS, IN_FLIGHT, messagesFor, questions, responseFormat } from "./workload.js";

const model = new ChatOpenAI({ model: "bench", maxRetries: 0 });
const State = Annotation.Root({
  question: Annotation(),
  posts: Annotation({ reducer: (earlier, later) => earlier.concat(later), default: () => [] }),
});

async function answer({ agent, question, posts }) {
  const reply = await model.invoke(messagesFor(agent, question, posts), { response_format: responseFormat });
  return { posts: [JSON.parse(reply.content)] };
}

const fanOut = (node) => (state) => AGENTS.map((agent) => new Send(node, { ...state, agent }));
const graph = new StateGraph(State)
  .addNode("sealed", answer)
  .addNode("board", () => ({}))
  .addNode("revised", answer)
  .addConditionalEdges(START, fanOut("sealed"), ["sealed"])
  .addEdge("sealed", "board")
  .addConditionalEdges("board", fanOut("revised"), ["revised"])
  .addEdge("revised", END)
  .compile();

const waiting = questions.values();
async function work() {
  for (const question of waiting) await graph.invoke({ question });
}
await Promise.all(Array.from({ length: IN_FLIGHT / AGENTS.length }, work));
