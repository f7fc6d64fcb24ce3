import { progressBar } from "../base/bar.ts";
import { ratio } from "../base/numbers.ts";
import type { LedgerEvent } from "../engine/events.ts";
import type { Spending } from "../report/spending.ts";
import { counted, dollars, figure, wrapped } from "./text.ts";

function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  return seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

/** Shows a run's progress on standard error: one live line on a terminal, and a line now and then elsewhere. */
export async function withProgress<Result>(
  work: (
    onEvent: (event: LedgerEvent, spending: Spending) => void,
    onWarning: (message: string) => void,
  ) => Promise<Result>,
): Promise<Result> {
  const { isTTY } = process.stderr;
  const intervalMs = isTTY ? 100 : 10_000;
  const seen = { total: 0, done: 0, graded: 0, loss: 0, calls: 0, startedAt: 0, drawnAt: 0, isControl: false };

  function line(costUsd: number): string {
    const { total, done, graded, loss, calls, startedAt } = seen;
    const left = done > 0 ? `${duration(((performance.now() - startedAt) / done) * (total - done))} left` : "";
    const bits = `${figure(ratio(loss, graded))} bits`;
    return [`${progressBar(done / total)} ${done}/${total}`, bits, counted(calls, "call"), dollars(costUsd), left].join(
      "  ",
    );
  }

  function onEvent(event: LedgerEvent, { costUsd }: Spending): void {
    const now = performance.now();
    if (event.type === "start")
      Object.assign(seen, { total: event.questions, startedAt: now, drawnAt: isTTY ? -Infinity : now });
    if (event.type === "phase") seen.isControl = event.phase === "founders";
    if (event.type === "belief" || event.type === "birth") seen.calls += event.calls;
    if (event.type === "belief" && !seen.isControl) seen.done += 1;
    if (event.type === "grade" && !seen.isControl)
      Object.assign(seen, { graded: seen.graded + 1, loss: seen.loss + event.logLoss });
    if (event.type === "belief" || now - seen.drawnAt < intervalMs) return;
    seen.drawnAt = now;
    process.stderr.write(
      isTTY ? `\r${line(costUsd).slice(0, (process.stderr.columns || 80) - 1)}\x1b[K` : `${line(costUsd)}\n`,
    );
  }

  try {
    return await work(onEvent, (message) => console.error(`${isTTY ? "\r\x1b[K" : ""}${wrapped(message)}`));
  } finally {
    if (isTTY) process.stderr.write("\r\x1b[K");
  }
}
