import { setMaxListeners } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { RunStopped, UserError } from "../base/errors.ts";
import type { LedgerEvent } from "../engine/events.ts";
import { createFolder, filesOf, writeJson } from "../engine/folder.ts";
import { Divergence, openLedger } from "../engine/ledger.ts";
import { lockFolder } from "../engine/lock.ts";
import { type Muster, runEvents } from "../engine/phases.ts";
import type { Swarm } from "../engine/swarm.ts";
import type { Exchange, Remote } from "../models/exchange.ts";
import { type Journal, openJournal } from "../models/journal.ts";
import { createSwitchboard } from "../models/switchboard.ts";
import { readerFor } from "../report/section.ts";
import { createMeter, type Spending } from "../report/spending.ts";
import { findingsSection, type Summary } from "../report/summary.ts";
import { assemble, type Extensions } from "./assemble.ts";
import { createBrakes } from "./brakes.ts";
import { writeEvolvedSwarm } from "./evolved-swarm.ts";
import { holdNewCalls } from "./hold.ts";
import { namesOfParts } from "./own-parts.ts";
import { offerPage } from "./page.ts";
import type { Prepared } from "./prepare.ts";
import { withRedis } from "./remote/with-redis.ts";
import { resumable } from "./stopped.ts";

export interface ExecuteOptions {
  /** Your own models, respondents and pool. */
  own?: Extensions;
  /** Gets each event once it is on the ledger, from the first even on a resume, with the spending so far. */
  onEvent?(event: LedgerEvent, spending: Spending): void;
  /** Stops the run. Calls in flight get ten seconds to reach the journal. */
  signal?: AbortSignal;
  onWarning?(message: string): void;
  /** False writes no `report.html`. */
  page?: boolean;
  /** The budget, queues and replies that the runs of a comparison share. */
  exchange?: Exchange;
  /** The address of a Redis server, whose workers then make the model calls. */
  redis?: string;
  /** Those workers, where the connection is already open. */
  remote?: Remote;
}

export interface RunResult {
  dir: string;
  summary: Summary;
  /** The path of `report.html`, where it has just been written. */
  page?: string;
}

/** Where the journal and the ledger end, a `live` run goes on. A `replay` stops there, and writes nothing. */
export type Mode = "live" | "replay";

/** How far the loop got. With no `swarm` it did not finish, and with no `summary` it did not get over the ledger. */
export interface Played {
  swarm?: Swarm;
  summary?: Summary;
  events: number;
  error?: unknown;
}

/** The next event on the ledger needs a reply that is not in the journal. */
export class LostReply extends UserError {}

/** Recorded and simulated agents never wait, so the loop pauses this often to let signals and timers through. */
const BREATH_MS = 50;

/** `signal` lets no more calls start, and `hangUp` cuts off those in flight. */
export function connect(
  prepared: Prepared,
  { own, exchange, remote, onWarning }: ExecuteOptions,
  lines: { journal: Journal; signal: AbortSignal; hangUp: AbortSignal; spent?: Spending },
): Promise<Muster> {
  setMaxListeners(0, lines.signal, lines.hangUp);
  const switchboard = createSwitchboard(prepared.manifest.settings, {
    ...lines,
    exchange,
    remote,
    onWarning,
    ownModels: own?.models,
  });
  return assemble(prepared, { ...lines, switchboard }, own);
}

/**
 * Runs the loop from its first event, with the journal answering and the ledger checking: a new run, a resume and a
 * verification alike. It throws only where the loop could not start.
 */
export async function play(prepared: Prepared, dir: string, options: ExecuteOptions, mode: Mode): Promise<Played> {
  const { manifest, rows } = prepared;
  const files = filesOf(dir);
  const brakes = createBrakes(options.signal);
  const { signal, hangUp } = brakes;

  const meter = createMeter();
  const findings = readerFor(findingsSection(manifest));
  const journal = await openJournal(files.journal, manifest.settings.seed, meter.add);
  const ledger = openLedger(files.ledger);
  const hold = holdNewCalls(journal, ledger.length, () => {
    if (mode === "live") hold.release();
    else hold.refuse(new LostReply(`${files.journal} lacks a reply that event ${ledger.length() + 1} rests on.`));
  });

  async function follow(muster: Muster): Promise<Swarm | undefined> {
    const events = runEvents({ ...manifest, rows }, muster);
    for (let breathAt = 0, isOver = false; ; ) {
      if (ledger.isCaughtUp() && !isOver) {
        if (mode === "replay") return undefined;
        hold.release();
      }
      const { done, value: event } = await events.next();
      if (done) return event;
      // A run stops between questions, so that its summary is of whole ones.
      if (event.type === "belief") {
        if (performance.now() > breathAt) breathAt = await nextTurn(performance.now() + BREATH_MS);
        signal.throwIfAborted();
      }
      hangUp.throwIfAborted();
      ledger.append(event);
      findings.add(event);
      options.onEvent?.(event, meter.read());
      isOver = event.type === "end";
    }
  }

  try {
    if (mode === "live" && ledger.isCaughtUp()) hold.release();
    const muster = await connect(prepared, options, { journal: hold.journal, signal, hangUp, spent: meter.read() });
    const ending = await brakes
      .watch(() => follow(muster))
      .then(
        (swarm) => ({ swarm }),
        (error) => ({ error }),
      );
    hold.refuse(new RunStopped("The run has stopped."));
    await brakes.letCallsLand(journal);
    const summary = ledger.isCaughtUp()
      ? { ...findings.finish(), ...meter.read(), ledgerHead: ledger.head() }
      : undefined;
    return { ...ending, summary, events: ledger.length() };
  } finally {
    brakes.halt();
    ledger.close();
    journal.close();
  }
}

/** The summary comes last: once it says that the run has finished, a resume writes nothing more. */
export function writeResults(dir: string, { manifest }: Prepared, summary: Summary): void {
  writeEvolvedSwarm(dir, manifest, summary);
  writeJson(filesOf(dir).summary, summary);
}

/** Takes the run in a folder to its end, from wherever it stands. */
export async function carryOn(
  prepared: Prepared,
  dir: string,
  options: ExecuteOptions,
  onFalseStart?: () => void,
): Promise<RunResult> {
  const unlock = await lockFolder(dir);
  try {
    const playing = withRedis(options, (remote = options.remote) =>
      play(prepared, dir, { ...options, remote }, "live"),
    );
    const { summary, error, swarm } = await playing.catch((error) => {
      onFalseStart?.();
      throw error;
    });
    try {
      if (summary) writeResults(dir, prepared, summary);
    } catch (failure) {
      throw resumable(error ?? failure, dir, summary, options);
    }
    const page = summary && options.page !== false ? await offerPage(dir, summary, options) : undefined;
    if (swarm && summary) return { dir, summary, page };
    if (swarm) throw new UserError(`${filesOf(dir).ledger} goes on after the end of its run. Restore it from a copy.`);
    throw error instanceof Divergence ? error : resumable(error, dir, summary, options);
  } finally {
    unlock();
  }
}

/** Makes the folder of a run that `resume` can start. Returns a function that takes it away again. */
export function createRun({ manifest, rows }: Prepared, dir: string, { own }: ExecuteOptions): () => void {
  return createFolder(dir, { ...manifest, ownParts: namesOfParts(own) }, rows);
}

/** Carries out a prepared run in a new folder. One that cannot start leaves no folder behind. */
export async function execute(prepared: Prepared, dir: string, options: ExecuteOptions): Promise<RunResult> {
  return carryOn(prepared, dir, options, createRun(prepared, dir, options));
}

/** Checks a run's keys, weights and settings. It calls no model and writes nothing. */
export async function check(prepared: Prepared, options: ExecuteOptions): Promise<void> {
  const ending = new AbortController();
  const journal: Journal = { once: (_call, _input, produce) => produce() };
  await connect(prepared, options, { journal, signal: ending.signal, hangUp: ending.signal }).finally(() =>
    ending.abort(),
  );
}
