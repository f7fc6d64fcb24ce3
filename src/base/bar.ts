const WIDTH = 14;

/** `done` is from 0 to 1. */
export function progressBar(done: number): string {
  return "█".repeat(Math.floor(WIDTH * done)).padEnd(WIDTH, "░");
}
