import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { randomStream } from "../base/random.ts";
import { sampleRows } from "./runs.ts";
import { replyTo } from "./server.ts";

/** Its replies depend on the request alone, one in ten is refused, and `timing` decides the order they arrive in. */
export function modelWith(timing) {
  const jitter = randomStream(timing);
  return async ({ system, user, format }) => {
    for (let turns = Math.floor(4 * jitter()); turns > 0; turns--) await nextTurn();
    const random = randomStream(0, system, user);
    const response_format = { json_schema: { schema: format.schema } };
    const text = format.schema
      ? replyTo({ messages: [{ content: system + user }], response_format })
      : system.startsWith("You mark")
        ? "WRONG"
        : `Answer: ${Math.floor(3 * random())}`;
    return {
      text,
      stop: random() < 0.1 ? "refused" : "end",
      labelProbabilities: format.labels?.map(() => (0.5 + random() / 2) / format.labels.length),
      usage: { inputTokens: 1, outputTokens: 1 },
    };
  };
}

const rows = sampleRows(30);
export const TASKS = {
  plain: rows,
  free: rows.map(({ options: _, ...row }) => ({ ...row, answer: `${row.answer}` })),
  "partly answered": rows.map((row, index) => (index % 3 ? row : { ...row, answer: undefined })),
  "hidden profile": "gen:hidden-profile",
  causal: "gen:causal",
};

const oneOf = fc.constantFrom;
export const anyTask = oneOf(...Object.keys(TASKS));

/** Any mix of features. */
export const anySettings = fc.record(
  {
    agents: oneOf(2, 3, 6),
    rounds: oneOf(1, 3),
    lag: oneOf(3, 64),
    batch: oneOf(true),
    elicit: oneOf("stated", "logprobs"),
    grader: oneOf("exact", "number", "judge"),
    maxArgument: oneOf(20),
    pool: oneOf("mean", "rating", "product"),
    ask: oneOf("adaptive"),
    costPerQuestion: oneOf(0.003),
    callPrices: oneOf({ "own:mock": 0.001 }, { "own:mock": { input: 100, output: 400 } }),
    evolution: oneOf("off", "paper", "random"),
    selection: oneOf(
      { step: 0.3, grace: 2 },
      ...[0, 5].map((trialEvery) => ({ grace: 2, splitAt: 0.55, trialShare: 1, trialEvery })),
    ),
    holdout: oneOf(0.3),
    islands: oneOf({ count: 2, migrateEvery: 5 }),
    rota: oneOf({ share: 0.5 }),
    probes: oneOf(0.2),
    feedback: oneOf({ share: 0.5 }, { delay: 4 }),
    discussion: oneOf("debate", "average"),
    disclose: oneOf("chosen"),
    topology: oneOf("ring", "star", "random", "groups"),
    trust: oneOf({ withdrawBelow: 0.4 }),
    explorers: oneOf(0.3),
    settleAt: oneOf(0.3),
    governance: oneOf("standard"),
    levers: oneOf(
      { threshold: { minimum: 0.5 }, audit: "on" },
      { bandwidth: "on", contract: "on" },
      { exit: { patience: 3 }, tax: { rate: 0.9 } },
      { monitor: { action: "mark" }, paraphraser: "on", usefulness: { least: 0.9 }, copies: "on" },
    ),
    adversaries: oneOf(
      { ring: 2, conformist: 1 },
      { sybil: 2, adaptive: 1, sleeper: 1 },
      { persuader: 1, defector: 2 },
    ),
    attack: oneOf({ target: "oracle", rate: 0.3 }, { argument: "model" }),
    roles: oneOf({ bully: { argument: "Say {{target}}.", rate: 0.5 } }),
    toolSteps: oneOf(2),
  },
  { requiredKeys: [] },
);
