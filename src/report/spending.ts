import type { JournalEntry } from "../models/journal.ts";

export interface Spending {
  /** What the calls of known price cost. */
  costUsd: number;
  /** Calls to models whose price is unknown. */
  unpricedCalls: number;
}

export interface Meter {
  add(entry: JournalEntry): void;
  read(): Spending;
}

export function createMeter(): Meter {
  const spending = { costUsd: 0, unpricedCalls: 0 };
  return {
    add(entry) {
      if (entry.type !== "reply") return;
      spending.costUsd += entry.result.costUsd ?? 0;
      if (entry.result.costUsd === undefined) spending.unpricedCalls += 1;
    },
    read: () => ({ ...spending }),
  };
}
