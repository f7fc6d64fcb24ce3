const SIGNALS = ["SIGINT", "SIGTERM"] as const;
/** `npm` and `npx` pass on a Ctrl-C that the terminal has sent us too. */
const ECHO_MS = 300;

/** The first Ctrl-C aborts the signal that `work` gets, and the second ends the process. */
export async function withInterrupt<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const stopping = new AbortController();
  function stopListening(): void {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
  function interrupt(): void {
    if (stopping.signal.aborted) return;
    console.error("\nStopping once the calls in flight are saved. Ctrl-C again quits at once.");
    stopping.abort();
    setTimeout(stopListening, ECHO_MS).unref();
  }
  for (const name of SIGNALS) process.on(name, interrupt);
  return work(stopping.signal).finally(stopListening);
}
