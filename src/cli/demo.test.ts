import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { tempDir } from "../testing/files.ts";
import { credence } from "../testing/runs.ts";

/** Runs the demo with an empty cache, against a hub on loopback. */
async function demoWith(handle) {
  const hub = createServer(handle);
  await new Promise((resolve) => hub.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => hub.close());
  const env = { MODEL_ENDPOINT: `http://127.0.0.1:${hub.address().port}`, XDG_CACHE_HOME: tempDir() };
  if (!handle) await new Promise((resolve) => hub.close(resolve));
  return { ...(await credence(["demo"], { env })), cache: env.XDG_CACHE_HOME };
}

test.each([
  ["refuses", (_, response) => response.writeHead(403).end()],
  ["is down", (_, response) => response.writeHead(503).end()],
  ["cannot be reached", undefined],
])("where the hub %s, the demo says so in a line and runs the recorded panel", async (_, handle) => {
  const { code, stdout, stderr } = await demoWith(handle);
  expect(code).toBe(0);
  expect(stderr).toMatch(/^Could not download .* Going on with the recorded beliefs of five open models\.\n$/);
  expect(stdout).toMatch(/^150 questions, recorded agents/m);
});

test("the model is downloaded whole into the cache, and then loaded", async () => {
  const weights = Buffer.from("These are no weights. ".repeat(100));
  const { stderr, cache } = await demoWith(({ url }, response) => {
    const isWanted = url.startsWith("/ggml-org/SmolLM3-3B-GGUF/resolve/main/SmolLM3-Q4_K_M.gguf");
    response.writeHead(isWanted ? 200 : 404, { "content-length": weights.length }).end(weights);
  });
  expect(readFileSync(join(cache, "credence/models/ggml-org/SmolLM3-3B-GGUF/SmolLM3-Q4_K_M.gguf"))).toEqual(weights);
  expect(stderr).toMatch(/Cannot load .*SmolLM3-Q4_K_M.gguf/);
});
