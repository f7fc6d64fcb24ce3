import { closeSync, openSync, writeFileSync } from "node:fs";
import { readLines } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import type { LedgerEvent } from "./events.ts";

/** An event as the ledger holds it. Its hash covers the hash before it and its own JSON. */
export type LedgerEntry = LedgerEvent & { hash: string };

export interface Ledger {
  /** Returns the new head of the chain. */
  append(event: LedgerEvent): string;
  close(): void;
}

export function openLedger(path: string): Ledger {
  const file = openSync(path, "w");
  let head = "";
  return {
    append(event) {
      const json = JSON.stringify(event);
      head = sha256(head + json);
      writeFileSync(file, `${json.slice(0, -1)},"hash":"${head}"}\n`);
      return head;
    },
    close: () => closeSync(file),
  };
}

export async function* readLedger(path: string): AsyncGenerator<LedgerEntry> {
  for await (const line of readLines(path)) yield JSON.parse(line) as LedgerEntry;
}
