import { setTimeout as sleep } from "node:timers/promises";
import { RunStopped } from "../../base/errors.ts";
import { hashOf } from "../../base/hash.ts";
import type { Budget } from "../budget.ts";
import { keyOf } from "../cache.ts";
import { type Charges, withBudget } from "../charging.ts";
import { connect, connectBatches } from "../connect.ts";
import { RetryableError, TurnedDown } from "../faults.ts";
import { FRONT_OF_QUEUE, type Model, type Request } from "../model.ts";
import { inBatches } from "../prices.ts";
import { modelName, providerOf } from "../providers.ts";
import { withServerFailures } from "../server-failures.ts";
import type { ModelConfig } from "../settings.ts";
import { type Batches, QUIET_MS } from "./batches.ts";
import { BatchGone } from "./exchange.ts";

/** A request that has failed in so many batches is made directly, where its fault can be told from the provider's. */
const MOST_FAILURES = 3;

/** Decisions has no batches. The run stands still for a rewrite, a trial or a judge, and each would be a batch of its own. */
export function canBatch(config: ModelConfig, request?: Request): boolean {
  const isExcepted = request?.format.kind === "decision" || request?.position === FRONT_OF_QUEUE;
  return !!providerOf(config).api?.hasBatches && config.elicit !== "decisions" && !isExcepted;
}

export function batchKey(identity: string, request: Request): string {
  return hashOf([identity, keyOf(request)]).slice(0, 32);
}

export interface BatchRoute extends Charges {
  batches: Batches;
  budget: Budget;
  identity: string;
  /** Whether new requests go in batches. Those that have been sent are collected either way. */
  isOn: boolean;
  warn(message: string): void;
}

/** Sends through batches the calls that can go that way, and the rest to `direct`. */
export async function withBatches(direct: Model, route: BatchRoute): Promise<Model> {
  const { config, pricing, discard, batches, budget, identity, isOn, warn } = route;
  // On a resume, the requests that are out must hold their part of the budget before a direct call takes it.
  let recalled: Promise<unknown> | undefined = batches.hasSentAny() ? undefined : Promise.resolve();
  const directly: Model = async (request, signal) => {
    recalled ??= sleep(QUIET_MS);
    await recalled;
    return direct(request, signal);
  };
  if (!canBatch(config)) return directly;

  const [name, api] = [modelName(config), await connectBatches(config)];
  const destination = hashOf([config.model, config.baseUrl, config.headers]);
  const submitted = (request: Request) => batches.submitted(batchKey(identity, request));
  const sending = await connect(config, (body, request, signal) => {
    const { maxTokens } = request;
    const order = { key: batchKey(identity, request), body, maxTokens, destination, api, name, warn };
    return batches.send(order, signal).catch((error) => {
      if (signal.aborted) throw new RunStopped("The run has stopped.");
      // As a call whose reply never came, it is counted at its utmost and made again.
      throw error instanceof BatchGone && !isOn ? new Error(error.message) : error;
    });
  });
  const charges = { config, pricing: pricing && inBatches(pricing), discard, submitted };
  const batched = withServerFailures(withBudget(sending, budget, charges), discard);
  let hasWarned = false;

  return async (request, signal) => {
    for (let failures = 0; canBatch(config, request) && (isOn || submitted(request)); ) {
      try {
        return await batched(request, signal);
      } catch (error) {
        if (!(error instanceof RetryableError || error instanceof TurnedDown)) throw error;
        if (error instanceof RetryableError && ++failures < MOST_FAILURES) continue;
        if (!hasWarned) warn(`Requests that fail in batches for ${name} are made directly (${error.message}).`);
        hasWarned = true;
        break;
      }
    }
    return directly(request, signal);
  };
}
