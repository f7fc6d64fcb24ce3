import { setMaxListeners } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { LedgerEvent } from "../engine/events.ts";
import { createFolder, filesOf, writeJson } from "../engine/folder.ts";
import { openLedger } from "../engine/ledger.ts";
import { runEvents } from "../engine/phases.ts";
import { openJournal } from "../models/journal.ts";
import { createSwitchboard } from "../models/switchboard.ts";
import { readerFor } from "../report/section.ts";
import { createMeter, type Spending } from "../report/spending.ts";
import { findingsSection, type Summary } from "../report/summary.ts";
import { assemble, type Extensions } from "./assemble.ts";
import type { Prepared } from "./prepare.ts";

export interface ExecuteOptions {
  /** Your own models, respondents and pool. */
  own?: Extensions;
  /** Gets each event once it is on the ledger, with the spending so far. */
  onEvent?(event: LedgerEvent, spending: Spending): void;
  signal?: AbortSignal;
}

export interface RunResult {
  dir: string;
  summary: Summary;
}

/** Recorded and simulated agents never wait, so the loop pauses this often to let signals and timers through. */
const BREATH_MS = 50;

/** Carries out a prepared run in a new folder. */
export async function execute(prepared: Prepared, dir: string, options: ExecuteOptions): Promise<RunResult> {
  const { manifest, rows } = prepared;
  const { settings, founders } = manifest;
  const files = filesOf(dir);
  const ending = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, ending.signal]) : ending.signal;
  setMaxListeners(0, signal);

  const meter = createMeter();
  const journal = await openJournal(files.journal, settings.seed, meter.add);
  const switchboard = createSwitchboard(settings, { journal, signal, ownModels: options.own?.models });
  const muster = await assemble(prepared, { switchboard, journal, signal }, options.own);
  createFolder(dir, manifest, rows);

  const ledger = openLedger(files.ledger);
  const findings = readerFor(findingsSection(manifest));
  let ledgerHead = "";
  let breathAt = 0;
  try {
    for await (const event of runEvents({ settings, founders, rows }, muster)) {
      ledgerHead = ledger.append(event);
      findings.add(event);
      options.onEvent?.(event, meter.read());
      if (performance.now() > breathAt) breathAt = await nextTurn(performance.now() + BREATH_MS);
      signal.throwIfAborted();
    }
  } finally {
    ending.abort();
    ledger.close();
  }
  const summary = { ...findings.finish(), ...meter.read(), ledgerHead };
  writeJson(files.summary, summary);
  return { dir, summary };
}
