/** A promise that others settle. It may fail while nothing waits for it. */
export interface Deferred {
  promise: Promise<void>;
  resolve(): void;
  reject(reason: unknown): void;
}

export function deferred(): Deferred {
  const settlers = { resolve: (): void => {}, reject: (_reason: unknown): void => {} };
  const promise = new Promise<void>((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  promise.catch(() => {});
  return { promise, ...settlers };
}
