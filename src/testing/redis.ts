import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { bundledPath } from "../base/files.ts";

export const hasRedis = !spawnSync("redis-server", ["--version"]).error;

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a program, and resolves once it has printed that it is ready. */
function started(command, args, env, ready) {
  const child = spawn(command, args, { env: { ...process.env, ...env } });
  let output = "";
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        if (ready.test(output)) resolve(child);
      });
    }
    child.on("exit", () => reject(new Error(output)));
  });
}

/** A Redis server on loopback that keeps nothing on disk. The caller kills its process. */
export async function startRedis(password, wantedPort = undefined) {
  const port = wantedPort ?? (await freePort());
  const args = ["--bind", "127.0.0.1", "--port", `${port}`, "--save", "", "--requirepass", password];
  const server = await started("redis-server", args, {}, /Ready to accept/);
  return { server, port, url: `redis://:${password}@127.0.0.1:${port}` };
}

/** `credence worker` as a process, which the caller kills. */
export function workerProcess(url, args, env) {
  return started(
    process.execPath,
    [bundledPath("dist/cli/main.js"), "worker", "--redis", url, ...args],
    env,
    /Serving/,
  );
}
