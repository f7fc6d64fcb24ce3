import { appendFileSync, existsSync } from "node:fs";
import { readLines } from "../base/files.ts";
import { hashOf } from "../base/hash.ts";
import type { Caller, Reply } from "./model.ts";

export interface ReplyEntry {
  type: "reply";
  key: string;
  caller: Caller;
  model: string;
  result: Reply;
}

export interface ToolEntry {
  type: "tool";
  key: string;
  caller: Caller;
  tool: string;
  result: unknown;
}

export type JournalEntry = ReplyEntry | ToolEntry;

/** Everything that a run got from outside, written as it arrives. Running the loop again over it repeats the run. */
export interface Journal {
  /** The result on record for this call and input. Failing that, `produce` makes it, and it goes on record. */
  once<Entry extends JournalEntry>(
    call: Omit<Entry, "key" | "result">,
    input: unknown,
    produce: () => Promise<Entry["result"]>,
  ): Promise<Entry["result"]>;
}

export async function* readJournal(path: string): AsyncGenerator<JournalEntry> {
  if (!existsSync(path)) return;
  for await (const line of readLines(path)) yield JSON.parse(line) as JournalEntry;
}

export async function openJournal(
  path: string,
  seed: number,
  onEntry: (entry: JournalEntry) => void,
): Promise<Journal> {
  const results = new Map<string, unknown>();
  function remember(entry: JournalEntry): void {
    results.set(entry.key, entry.result);
    onEntry(entry);
  }
  for await (const entry of readJournal(path)) remember(entry);
  return {
    async once(call, input, produce) {
      const key = hashOf([seed, call, input]);
      if (!results.has(key)) {
        const entry = { ...call, key, result: await produce() } as unknown as JournalEntry;
        appendFileSync(path, `${JSON.stringify(entry)}\n`);
        remember(entry);
      }
      return results.get(key) as Awaited<ReturnType<typeof produce>>;
    },
  };
}
