import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { RunStopped } from "../base/errors.ts";
import type { OpenJournal } from "../models/journal.ts";

/** How long work that has stopped waits for its calls in flight, which are paid for either way. */
const PATIENCE_MS = { interrupted: 10_000, otherwise: 120_000 };

/** Stops work that makes calls, in two stages, so that no reply which was paid for is lost. */
export interface Brakes {
  /** Lets no more calls start. */
  signal: AbortSignal;
  /** Cuts off those in flight. */
  hangUp: AbortSignal;
  /** Settles as the work does, unless it is interrupted first. */
  watch<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Aborts `signal` at once, and resolves when the calls in flight are on record, or patience runs out. */
  letCallsLand(journal: OpenJournal): Promise<unknown>;
  /** Aborts both. */
  halt(): void;
}

export function createBrakes(interruption?: AbortSignal): Brakes {
  const [stopping, hangingUp] = [new AbortController(), new AbortController()];
  const [signal, hangUp] = [stopping.signal, hangingUp.signal];
  const interrupt = (): void => stopping.abort(new RunStopped("Interrupted.", { cause: interruption?.reason }));
  return {
    signal,
    hangUp,
    watch(work) {
      const stopped = once(signal, "abort").then(() => Promise.reject(signal.reason));
      interruption?.addEventListener("abort", interrupt, { signal: hangUp });
      if (interruption?.aborted) interrupt();
      return Promise.race([work(), stopped]);
    },
    letCallsLand(journal) {
      stopping.abort();
      const patienceMs = interruption?.aborted ? PATIENCE_MS.interrupted : PATIENCE_MS.otherwise;
      return Promise.race([journal.landed(), sleep(patienceMs, undefined, { signal: hangUp })]);
    },
    halt() {
      stopping.abort();
      hangingUp.abort();
    },
  };
}
