import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { anthropicMessage, chatCompletion, replyTo } from "../../../src/testing/server.ts";

/** Answers `openai:` and `anthropic:` models on loopback, and gives the environment that sends them there. */
export async function mockProviders(): Promise<Record<string, string>> {
  const server = createServer(async (request, response) => {
    const wrap = { "/v1/chat/completions": chatCompletion, "/v1/messages": anthropicMessage }[request.url ?? ""];
    if (!wrap) return response.writeHead(404).end();
    const reply = wrap(replyTo(JSON.parse(await text(request))));
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    OPENAI_BASE_URL: `${origin}/v1`,
    OPENAI_API_KEY: "mock-key",
    ANTHROPIC_BASE_URL: origin,
    ANTHROPIC_API_KEY: "mock-key",
    // So that no page downloads a model.
    HF_ENDPOINT: origin,
  };
}
