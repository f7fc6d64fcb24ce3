import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { entryOf, lookUp } from "../base/collections.ts";
import { hashOf } from "../base/hash.ts";
import { addOutlay, checkUnpriced, type Outlay, withBudget } from "./budget.ts";
import { share, withCache, withSharing } from "./cache.ts";
import { createExchange, type Exchange, type Remote } from "./exchange.ts";
import { withFaultsSorted } from "./faults.ts";
import type { Journal, ReplyEntry } from "./journal.ts";
import { addressOf } from "./keys.ts";
import type { Model, Reply, Request } from "./model.ts";
import { tariffOf } from "./prices.ts";
import { createProbation } from "./probation.ts";
import { connect } from "./providers.ts";
import { createLane, withRetries } from "./retry.ts";
import { isBehindApi, type ModelConfig, type ModelSettings, modelName, splitSpec } from "./settings.ts";
import { withTimeout } from "./timeout.ts";

/** A model as the swarm sees it: queued, retried, priced and journalled. */
export type Line = (request: Request) => Promise<Reply>;

export interface SwitchboardOptions {
  journal: Journal;
  /** Lets no further call start. */
  signal: AbortSignal;
  /** Ends the calls in flight. By default, `signal` does. */
  hangUp?: AbortSignal;
  /** The user's own models, by spec. */
  ownModels?: Record<string, Model>;
  /** What the run had spent before it was resumed. */
  spent?: Outlay;
  /** Its budget and concurrency take the place of the run's own, and whoever made it counts what was spent. */
  exchange?: Exchange;
  remote?: Remote;
  onWarning?(message: string): void;
}

export interface Switchboard {
  /** Checks the model's key or loads its weights, so that a mistake shows before any call. */
  open(config: ModelConfig): Promise<Line>;
}

/** The purpose under which the journal keeps a reply that was paid for and not used. No replay asks for it. */
export const DISCARDED = "discarded";

/** Answers from the journal where it can, and journals what `line` answers otherwise. */
function journalled(journal: Journal, model: string, line: Line): Line {
  return (request) =>
    journal.once<ReplyEntry>(
      { type: "reply", caller: request.caller, model },
      [request.system, request.user, request.format],
      () => line(request),
    );
}

/** Tells one server, or one file of weights, from another of the same name. */
function sourceOf(config: ModelConfig): unknown {
  if (isBehindApi(config)) return addressOf(config);
  const file = statSync(splitSpec(config.model).id, { throwIfNoEntry: false });
  return [file?.size, file?.mtimeMs];
}

export function createSwitchboard(settings: ModelSettings, options: SwitchboardOptions): Switchboard {
  const { journal, signal, hangUp = signal, ownModels, spent, remote, onWarning: warn = () => {} } = options;
  const exchange = options.exchange ?? { ...createExchange(settings), replies: undefined };
  const { budget, concurrency, lanes, connections, replies } = exchange;
  if (spent && !options.exchange) addOutlay(budget.spent, spent);

  function discard(model: string, { caller }: Request, reply: Reply): Promise<Reply> {
    const call = { type: "reply", caller: { ...caller, purpose: DISCARDED }, model } as const;
    return journal.once<ReplyEntry>(call, randomUUID(), async () => reply);
  }
  const probation = createProbation({ batchSize: Math.max(16, concurrency), discard, warn });

  return {
    async open(config) {
      const name = modelName(config);
      const { provider } = splitSpec(config.model);
      const own = lookUp(ownModels, config.model);
      const key = hashOf(config);
      const isNew = !connections.has(key);
      const connection = own ?? (await entryOf(connections, key, () => remote?.connect(config) ?? connect(config)));
      const tariff = await tariffOf(config);
      const caution = !own && !tariff && checkUnpriced(budget.caps, config);
      if (caution && isNew) warn(caution);

      const isEmbedded = provider === "local";
      const source = own ? undefined : (remote?.address ?? sourceOf(config));
      const way = isEmbedded ? provider : `${provider} ${source}`;
      const lane = entryOf(lanes, way, () => createLane(isEmbedded && !remote ? 1 : concurrency));
      const { temperature, effort, maxTokens } = config;
      const identity = hashOf([settings.seed, config.model, name, source, temperature, effort, maxTokens]).slice(0, 32);
      const shared = replies && { identity, replies: entryOf(replies, connection, () => new Map()) };

      // From the inside out. A call passes through these in the opposite order.
      const direct = own ? withFaultsSorted(async (request, signal) => own(request, signal), config) : connection;
      const timed = isEmbedded ? direct : withTimeout(direct, settings.timeoutSeconds);
      let model: Model = (request) => timed(request, hangUp);
      model = withBudget(model, budget, { config, tariff, discard: discard.bind(null, name) });
      model = withRetries(model, lane, { name, patienceSeconds: settings.patienceSeconds, warn });
      model = probation.watch(model, name);
      // Nothing says whether a program's own model is the one that an earlier run had under that name.
      if (settings.cache === "on" && !own) model = withCache(model, identity, hangUp, warn);
      if (shared) model = withSharing(model, shared);
      const line = journalled(journal, name, (request) => model(request, signal));
      return async (request) => {
        const reply = await line(request);
        probation.hear(name, request, reply);
        if (shared) share(shared, request, reply);
        return reply;
      };
    },
  };
}
