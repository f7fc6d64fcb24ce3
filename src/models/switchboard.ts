import PQueue from "p-queue";
import { entryOf, lookUp } from "../base/collections.ts";
import type { Journal, ReplyEntry } from "./journal.ts";
import type { Model, Reply, Request } from "./model.ts";
import { tariffOf } from "./prices.ts";
import { connect } from "./providers.ts";
import { withRetries } from "./retry.ts";
import { type ModelConfig, type ModelSettings, modelName, splitSpec } from "./settings.ts";

/** A model as the swarm sees it: queued, retried, priced and journalled. */
export type Line = (request: Request) => Promise<Reply>;

export interface SwitchboardOptions {
  journal: Journal;
  signal: AbortSignal;
  /** The user's own models, by spec. */
  ownModels?: Record<string, Model>;
}

export interface Switchboard {
  /** Checks the model's key or loads its weights, so that a mistake shows before any call. */
  open(config: ModelConfig): Promise<Line>;
}

export function createSwitchboard(settings: ModelSettings, options: SwitchboardOptions): Switchboard {
  const { journal, signal, ownModels } = options;
  const queues = new Map<string, PQueue>();
  return {
    async open(config) {
      const name = modelName(config);
      const { provider } = splitSpec(config.model);
      const concurrency = provider === "local" ? 1 : settings.concurrency;
      const queue = entryOf(queues, `${provider} ${config.baseUrl}`, () => new PQueue({ concurrency }));
      const model = withRetries(lookUp(ownModels, config.model) ?? (await connect(config)), name);
      const tariff = await tariffOf(config);
      async function call(request: Request): Promise<Reply> {
        signal.throwIfAborted();
        const reply = await model(request, signal);
        return { ...reply, costUsd: reply.costUsd ?? tariff(reply.usage) };
      }
      return (request) =>
        journal.once<ReplyEntry>(
          { type: "reply", caller: request.caller, model: name },
          [request.system, request.user, request.format],
          () => queue.add(() => call(request), { priority: -request.position }),
        );
    },
  };
}
