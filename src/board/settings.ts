import { z } from "zod";
import { count, type SettingsOf, settingsObject, share } from "../base/schema.ts";

/** What a promise can be about. A `result` is a tool's vetted summary. */
export const KINDS = ["evidence", "belief", "argument", "result"] as const;

const kind = z.enum(KINDS);
const names = z.array(z.string());

const promise = settingsObject({
  agent: z.string().optional().describe("The founder that promises, with its descendants. By default, each agent."),
  offers: z.array(kind).optional().describe("What it offers: evidence, belief, argument, result."),
  to: names.optional().describe("Whom it offers that to. By default, everyone."),
  accepts: z.array(kind).optional().describe("What it accepts."),
  from: names.optional().describe("Whom it accepts that from. By default, everyone."),
  given: settingsObject({
    receives: kind.describe("The promise is void unless the agent is offered this, and accepts it."),
    from: names.optional().describe("From one of these. By default, from anyone."),
  })
    .optional()
    .describe("A condition."),
})
  .refine(({ offers, accepts }) => offers || accepts, 'a promise needs "offers" or "accepts"')
  .refine(({ offers, to }) => offers || !to, '"to" goes with "offers", and "from" with "accepts"')
  .refine(({ accepts, from }) => accepts || !from, '"from" goes with "accepts", and "to" with "offers"');

const grant = settingsObject({
  tool: z.string().describe("A library tool's name, or SERVER.TOOL for an MCP server's."),
  agents: names.optional().describe("The founders that may query it, with their descendants. By default, everyone."),
  scope: z
    .record(z.string(), z.array(z.union([z.string(), z.number(), z.boolean()])).min(1))
    .optional()
    .describe("For a field of the tool's input, the only values allowed."),
  quota: count.default(1).describe("Queries for each agent on each question."),
  timeoutMs: count.max(3_600_000).default(30_000).describe("A query that takes longer fails."),
  publish: z
    .union([z.boolean(), names])
    .default(true)
    .describe("What the board is told of a result: a short summary, nothing, or only these fields of a JSON result."),
});

const server = settingsObject({
  command: z.string().min(1).describe("The program, which speaks MCP over stdio. It starts only with --allow-mcp."),
  args: names.default([]).describe("Its arguments."),
  env: names.default([]).describe("The names of environment variables to pass on to it."),
});

export const boardSettings = {
  rounds: count
    .max(50)
    .optional()
    .describe("Rounds for each question, the sealed one included. 2 by default; 1 for panels and `sim:noisy`."),
  discussion: z
    .enum(["evidence", "debate", "average"])
    .default("evidence")
    .describe("Checked evidence before opinions; opinions alone; or averaging beliefs with no further calls."),
  disclose: z
    .enum(["all", "chosen"])
    .default("all")
    .describe("Whether the board posts all of an agent's facts, or only those that the agent quotes."),
  settleAt: share.optional().describe("Stops a discussion once no belief moves by more than this (total variation)."),
  maxPosts: count.default(32).describe("The most opinions that one agent reads in a round."),
  maxFacts: count.default(64).describe("The most facts, and the most tool summaries, that reach one agent."),
  topology: z
    .enum(["everyone", "ring", "star", "random", "groups"])
    .default("everyone")
    .describe("Who reads whom, as a preset of promises."),
  neighbours: count.default(3).describe("How many others each agent reads under `topology=random`."),
  groupScale: z.number().min(1).default(4).describe("Under `topology=groups`, the size at which contention peaks."),
  promises: z.array(promise).optional().describe("Offers and acceptances of your own, in place of a topology."),
  explorers: share.default(0).describe("The share of agents that post, but read nothing, on each question."),
  trust: settingsObject({
    memory: share.default(0.9).describe("The share of its trust in an author that a reader keeps at each check."),
    withdrawBelow: share.default(0).describe("A reader stops accepting an author's opinions below this trust."),
    restoreMargin: share.default(0.1).describe("It accepts them again once trust is this far above that."),
  }).prefault({}),
  routing: z
    .enum(["board", "agents", "blind"])
    .default("board")
    .describe("Who picks a query whose likelihood is known: the board by expected information, the agent, or chance."),
  grants: z.array(grant).default([]).describe("Who may query which tool. A library tool with no grant is open to all."),
  mcp: z.record(z.string(), server).default({}).describe("MCP servers, by name."),
};

export type BoardSettings = SettingsOf<typeof boardSettings> & { seed: number; rounds: number };
export type WrittenPromise = z.output<typeof promise>;
export type Grant = z.output<typeof grant>;
export type McpServer = z.output<typeof server>;

/** The grant of a library tool that the settings do not mention. */
export function openGrant(tool: string): Grant {
  return grant.parse({ tool });
}
