/** The user's mistake. Its message names the place and the fix, and the command exits with 2. */
export class UserError extends Error {
  override name = "UserError";
}

/** A run that could not go on, through no fault of its input. What had finished is on disk. */
export class RunStopped extends Error {
  override name = "RunStopped";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
