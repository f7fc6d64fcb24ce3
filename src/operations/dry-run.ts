import type { Respondent } from "../agents/respondent.ts";
import { entryOf, lookUp } from "../base/collections.ts";
import { hashOf } from "../base/hash.ts";
import type { Journal } from "../base/journal.ts";
import { sum } from "../base/numbers.ts";
import { uniform } from "../belief/belief.ts";
import { mostGrowth } from "../evolution/settings.ts";
import { canBatch } from "../models/batch/route.ts";
import { checkUnpriced, DEFAULT_BUDGET_USD } from "../models/budget.ts";
import { keyOf } from "../models/cache.ts";
import type { ModelClient } from "../models/client.ts";
import { protocolOf } from "../models/connect.ts";
import type { Reply, Request } from "../models/model.ts";
import { costOf, estimatedUsage, inBatches, pricingOf } from "../models/prices.ts";
import { modelName } from "../models/providers.ts";
import { withModules } from "../runtime/modules.ts";
import { type Prepared, prepare } from "../runtime/prepare.ts";
import { wire } from "../runtime/wiring.ts";
import { createRun, runEvents } from "../swarm/run.ts";
import { readStart } from "./from.ts";
import type { RunOptions } from "./run.ts";

export interface ModelEstimate {
  model: string;
  /** How its beliefs would be elicited. */
  elicit?: string;
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** Null where the price is unknown. */
  costUsd: number | null;
}

/** What a run would send and cost if its founders answered every question, with no thinking, repair or caching. */
export interface Estimate {
  questions: number;
  calls: number;
  /** Of the models whose price is known. */
  costUsd: number;
  budgetUsd: number;
  /** How many times as many agents there can come to be. */
  growth: number;
  models: ModelEstimate[];
  /** The first prompt of each round and purpose. */
  prompts: (Pick<Request, "caller" | "system" | "user"> & { model: string })[];
}

/** A longer task is estimated from this many of its questions, evenly spread. */
const MOST_QUESTIONS = 200;
const REMARK =
  "(In a real run, the words of the agent itself stand here. This stand-in is about as long as a short explanation, " +
  "so that the count of tokens comes out near the real one.)";

/** A value that fits a schema. Its numbers rise, so that agents whose options are shuffled differently disagree. */
function valueFor(schema: { type?: string; enum?: unknown[]; properties?: object }, place = 0): unknown {
  if (schema.enum) return schema.enum.includes("none") ? "none" : schema.enum[0];
  if (schema.properties) {
    return Object.fromEntries(Object.entries(schema.properties).map(([key, inner], at) => [key, valueFor(inner, at)]));
  }
  return { number: (place + 1) / 10, string: REMARK, boolean: false, array: [] }[schema.type ?? ""];
}

function standIn({ format, caller }: Request): Pick<Reply, "text" | "labelProbabilities"> {
  if (format.kind === "json") return { text: JSON.stringify(valueFor(format.schema)) };
  if (format.kind !== "text") return { text: "A", labelProbabilities: format.labels.map((_, place) => place + 1) };
  return { text: caller.sample === undefined ? `${REMARK}\nAnswer: the answer of ${caller.agent}` : "A" };
}

/** A server's tools are listed, as the prompts show them, but none is called. */
const journal: Journal = {
  once: async ({ caller }, _input, produce) =>
    caller.purpose === "listing" ? produce() : ({ error: "A dry run calls no tool." } as never),
};

/** Stands in for a program's own respondent, which may spend money. */
const undecided: Respondent = {
  respond: (_agent, { question }) => ({ kind: "report", belief: uniform(question.options.length), calls: 1 }),
  propose: () => ({ answer: "An answer.", calls: 1 }),
};

/** Hears of each request of a dry run, which stands for `calls` real ones. Two runs share a call where its `key` is the same. */
export type CallListener = (call: { key: string; calls: number; costUsd: number }) => void;

/** Runs the real loop over stand-in replies. */
export async function estimateRun(
  { manifest, rows: all }: Prepared,
  options: Pick<RunOptions, "own" | "signal" | "onWarning">,
  onCall?: CallListener,
): Promise<Estimate> {
  const rows = all.filter((_, index) => index % Math.ceil(all.length / MOST_QUESTIONS) === 0);
  const scale = all.length / rows.length;
  const totals = new Map<string, ModelEstimate>();
  const prompts = new Map<string, Estimate["prompts"][number]>();

  const given = await withModules(options.own, manifest.settings.modules);
  const respondents = Object.fromEntries(Object.keys(given.respondents ?? {}).map((spec) => [spec, undecided]));
  const own = { ...given, respondents };

  const client: ModelClient = {
    async open(config, brought = lookUp(own.models, config.model)) {
      const isOwn = brought !== undefined;
      if (!isOwn) protocolOf(config);
      const [model, listed] = [modelName(config), await pricingOf(config)];
      const pricing = listed && manifest.settings.batch && !isOwn && canBatch(config) ? inBatches(listed) : listed;
      const caution = !isOwn && !pricing && !totals.has(model) && checkUnpriced(manifest.settings, config);
      if (caution) options.onWarning?.(caution);
      // An inner swarm may use a model of the outer one.
      const total = entryOf(totals, model, () => {
        const nothing = { calls: 0, inputTokens: 0, outputTokens: 0, costUsd: pricing ? 0 : null };
        return { model, elicit: config.elicit, ...nothing };
      });
      const identity = hashOf([manifest.settings.seed, config]);
      function count(request: Request, costUsd = 0): void {
        total.calls += scale;
        if (total.costUsd !== null) total.costUsd += scale * costUsd;
        onCall?.({ key: identity + keyOf(request), calls: scale, costUsd: scale * costUsd });
      }
      return async (request) => {
        if (brought && lookUp(respondents, config.model)) {
          count(request);
          return brought(request, ending.signal);
        }
        const { caller, system, user } = request;
        entryOf(prompts, `${caller.round} ${caller.purpose}`, () => ({ model, caller, system, user }));
        const reply = standIn(request);
        const usage = estimatedUsage(request, reply.text);
        total.inputTokens += scale * usage.inputTokens;
        total.outputTokens += scale * usage.outputTokens;
        count(request, pricing && costOf(pricing, usage));
        return { ...reply, stop: "end", usage };
      };
    },
  };
  const { settings, founders } = manifest;
  const plan = { ...manifest, settings: { ...settings, evolution: "off" as const } };
  const ending = new AbortController();
  try {
    const channels = { client, journal, signal: ending.signal };
    const wiring = await wire({ manifest: plan, rows }, channels, own);
    if (totals.size > 0)
      for await (const _ of runEvents(createRun(plan, rows, own), wiring)) options.signal?.throwIfAborted();
  } finally {
    ending.abort();
  }

  const models = [...totals.values()];
  for (const total of models) {
    for (const key of ["calls", "inputTokens", "outputTokens"] as const) total[key] = Math.round(total[key]);
  }
  return {
    questions: all.length,
    calls: sum(models.map(({ calls }) => calls)),
    costUsd: sum(models.map(({ costUsd }) => costUsd ?? 0)),
    budgetUsd: settings.budget ?? DEFAULT_BUDGET_USD,
    growth: mostGrowth(settings, founders.length),
    models,
    prompts: [...prompts.values()],
  };
}

/** What a run would send and cost. It needs no key and no weights, calls nothing and writes nothing. */
export async function dryRun(options: Omit<RunOptions, "out">): Promise<Estimate> {
  const { checked, origin } = await readStart(options);
  return estimateRun(await prepare(options.task, checked, { ...options, origin }), options);
}
