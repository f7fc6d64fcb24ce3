import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, RunStopped, UserError } from "../base/errors.ts";
import type { Model } from "./model.ts";

const ATTEMPTS = 5;

/** Tries again after a hiccup. An outage stops the run, and is never scored as an agent's failure. */
export function withRetries(model: Model, name: string): Model {
  return async (request, signal) => {
    for (let attempt = 1; ; attempt++) {
      try {
        return await model(request, signal);
      } catch (error) {
        signal.throwIfAborted();
        const { status = 500 } = error as { status?: number };
        if (status < 500 && ![408, 409, 429].includes(status)) {
          throw new UserError(`${name} rejected a call with status ${status}. Check its key and its id.`);
        }
        if (attempt === ATTEMPTS) throw new RunStopped(`${name} is not answering: ${messageOf(error)}`);
        await sleep(250 * 2 ** attempt, undefined, { signal });
      }
    }
  };
}
