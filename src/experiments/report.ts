import { filesOf, readManifest } from "../engine/folder.ts";
import { readLedger } from "../engine/ledger.ts";
import { readJournal } from "../models/journal.ts";
import { readerFor } from "../report/section.ts";
import { createMeter } from "../report/spending.ts";
import { findingsSection } from "../report/summary.ts";
import type { RunResult } from "./execute.ts";

/** Works out a run's summary from its folder, finished or not. It makes no call, and changes nothing. */
export async function report(dir: string): Promise<RunResult> {
  const files = filesOf(dir);
  const findings = readerFor(findingsSection(readManifest(dir)));
  let ledgerHead = "";
  for await (const entry of readLedger(files.ledger)) {
    findings.add(entry);
    ledgerHead = entry.hash;
  }
  const meter = createMeter();
  for await (const entry of readJournal(files.journal)) meter.add(entry);
  return { dir, summary: { ...findings.finish(), ...meter.read(), ledgerHead } };
}
