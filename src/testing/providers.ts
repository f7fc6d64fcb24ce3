import { ledgerOf } from "./files.ts";
import { promptOf } from "./server.ts";

export const PROVIDERS = ["openai", "anthropic"];

/** One agent, whose raw belief is the collective's. */
export const alone = { agents: 1, rounds: 1, pool: "mean", cache: "off" };

export const beliefsOf = ({ dir }) => ledgerOf(dir).filter(({ type }) => type === "belief");

export const letterOf = (body, option) => new RegExp(`([A-D])\\. ${option}`).exec(promptOf(body))[1];

export function fail(response, status, error = {}, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify({ error }));
}

/** The error that a run stops with. */
export const errorOf = (running) =>
  running.then(
    () => Promise.reject(new Error("The run did not stop.")),
    (error) => error,
  );
