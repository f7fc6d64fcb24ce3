import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { RunStopped } from "../base/errors.ts";
import { clamp } from "../base/numbers.ts";
import { Hiccup } from "./faults.ts";
import type { Model, Reply, Request } from "./model.ts";

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 8000;
const FEWEST_ATTEMPTS = 4;
/** A provider that asks for a longer wait has a daily limit, and the run is better resumed later. */
const LONGEST_PAUSE_MS = 900_000;
/** Rate limits are counted by the minute, so they get more patience than an outage does. */
const RATE_LIMIT_PATIENCE = 5;
const PAUSE_WORTH_TELLING_MS = 5000;
/** So many failures in a row are no longer one call's bad luck. */
const OUTAGE_STREAK = 8;
/** Each 429 takes one place from the calls in flight, and each reply gives back this much of one. */
const RECOVERY = 0.25;

/** The way to one provider. All calls to it share the queue, and what any of them learns about its state. */
export interface Lane {
  queue: PQueue;
  concurrency: number;
  /** The calls in flight that the provider seems to bear. */
  width: number;
  pausedUntil: number;
  failuresInARow: number;
  answeredAt?: number;
}

export function createLane(concurrency: number): Lane {
  return { queue: new PQueue({ concurrency }), concurrency, width: concurrency, pausedUntil: 0, failuresInARow: 0 };
}

function widen(lane: Lane, change: number): void {
  lane.width = clamp(lane.width + change, 1, lane.concurrency);
  if (lane.queue.concurrency !== Math.floor(lane.width)) lane.queue.concurrency = Math.floor(lane.width);
}

export interface RetryOptions {
  name: string;
  patienceSeconds: number;
  warn(message: string): void;
}

/**
 * Queues each call, oldest question first, and tries it again after a hiccup. An outage pauses the lane and then stops
 * the run, so it is never scored as an agent's failure.
 */
export function withRetries(model: Model, lane: Lane, { name, patienceSeconds, warn }: RetryOptions): Model {
  function pause(ms: number, why: Hiccup): void {
    const now = performance.now();
    if (ms > LONGEST_PAUSE_MS) {
      throw new RunStopped(`${name} asks for a wait of ${Math.round(ms / 60_000)} minutes (${why.message}).`);
    }
    if (ms >= PAUSE_WORTH_TELLING_MS && lane.pausedUntil <= now) {
      warn(`Waiting ${Math.round(ms / 1000)} s for ${name} (${why.message}).`);
    }
    lane.pausedUntil = Math.max(lane.pausedUntil, now + ms);
  }

  /** The lane learns from a call before that call gives up its place, so the next in the queue already obeys. */
  async function attempt(request: Request, signal: AbortSignal, backoffMs: number): Promise<Reply | Hiccup> {
    while (performance.now() < lane.pausedUntil) await sleep(lane.pausedUntil - performance.now(), null, { signal });
    try {
      const reply = await model(request, signal);
      lane.failuresInARow = 0;
      lane.answeredAt = performance.now();
      widen(lane, RECOVERY);
      return reply;
    } catch (error) {
      if (!(error instanceof Hiccup)) throw error;
      const isOutage = ++lane.failuresInARow >= OUTAGE_STREAK;
      if (error.status === 429 || isOutage) widen(lane, -1);
      if (error.retryAfterMs !== undefined || isOutage) pause(error.retryAfterMs ?? backoffMs, error);
      return error;
    }
  }

  function patienceMs({ status }: Hiccup): number {
    // An address that has never answered at all is most likely wrong.
    if (status === undefined && lane.answeredAt === undefined) return 0;
    return 1000 * patienceSeconds * (status === 429 ? RATE_LIMIT_PATIENCE : 1);
  }

  return async (request, signal) => {
    const place = { priority: -request.position };
    let failingSince = -Infinity;
    for (let failures = 0; ; ) {
      const backoffMs = Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** failures) * (1 - Math.random() / 4);
      const outcome = await lane.queue.add(() => attempt(request, signal, backoffMs), place);
      if (!(outcome instanceof Hiccup)) return outcome;
      // While other calls get through, there is no outage.
      if ((lane.answeredAt ?? -Infinity) >= failingSince) [failingSince, failures] = [performance.now(), 0];
      if (++failures >= FEWEST_ATTEMPTS && performance.now() - failingSince >= patienceMs(outcome)) {
        const advice = outcome.status ? "Try again later." : "Check its address, and that it is running.";
        throw new RunStopped(`${name} is not answering (${outcome.message}). ${advice}`, { cause: outcome.cause });
      }
      await sleep(backoffMs, null, { signal });
    }
  };
}
