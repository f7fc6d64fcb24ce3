import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { type Endpoint, headerOverrides, NO_KEY } from "./keys.ts";

/** The retry policy times calls out, so nothing below it does. */
const LIMITS = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: 1 << 26 };
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function dispatcherFor(address: string): Dispatcher {
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(address).hostname);
  return isLoopback ? new Agent(LIMITS) : new EnvHttpProxyAgent(LIMITS);
}

function responseOf(url: string, status: number, headers: object, text: string): Response {
  const body = { text: async () => text, json: async () => JSON.parse(text) };
  return {
    url,
    ok: status < 300,
    status,
    headers: new Headers(headers as Record<string, string>),
    ...body,
  } as Response;
}

/**
 * As much of `fetch` as the SDKs need for a call that does not stream, without the streams that take most of its CPU
 * time. It follows no redirect, so a key goes nowhere but to its own address.
 */
function lightFetch(dispatcher: Dispatcher): typeof fetch {
  return (url, { method = "GET", headers, body, signal } = {}) =>
    new Promise((resolve, reject) => {
      const { origin, pathname, search } = new URL(url as string);
      const received = { status: 0, headers: {}, chunks: [] as Buffer[] };
      let exchange: Dispatcher.DispatchController | undefined;
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => {
        exchange?.abort(signal.reason);
        reject(signal.reason);
      });
      dispatcher.dispatch(
        { origin, path: pathname + search, method, headers: headers as Headers, body: body as string },
        {
          onRequestStart(controller) {
            exchange = controller;
            if (signal?.aborted) controller.abort(signal.reason);
          },
          onResponseStart: (_, status, headers) => Object.assign(received, { status, headers }),
          onResponseData: (_, chunk) => received.chunks.push(chunk),
          onResponseEnd: () =>
            resolve(responseOf(url as string, received.status, received.headers, `${Buffer.concat(received.chunks)}`)),
          onResponseError: (_, error) => reject(error),
        },
      );
    });
}

/** What both SDKs are made with. Their own logs would print whatever a server sends, and their retries are not shared. */
export function clientOptions(provider: "OPENAI" | "ANTHROPIC", endpoint: Endpoint) {
  return {
    apiKey: endpoint.key ?? NO_KEY,
    baseURL: endpoint.address,
    defaultHeaders: headerOverrides(provider, endpoint),
    fetch: lightFetch(dispatcherFor(endpoint.address)),
    logLevel: "off" as const,
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
  };
}
