import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from "undici";
import { type Endpoint, headerOverrides, NO_KEY } from "./keys.ts";

/** The retry policy times calls out, so nothing below it does. */
const LIMITS = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: 1 << 26 };
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function dispatcherFor(address: string): Dispatcher {
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(address).hostname);
  return isLoopback ? new Agent(LIMITS) : new EnvHttpProxyAgent(LIMITS);
}

/**
 * As much of `fetch` as the SDKs need for a call that does not stream, without the web streams that take most of its
 * CPU time. It follows no redirect, so a key goes nowhere but to its own address.
 */
function lightFetch(dispatcher: Dispatcher): typeof fetch {
  return async (url, init = {}) => {
    const { statusCode, headers, body } = await request(url as string, {
      dispatcher,
      method: init.method,
      headers: init.headers as Headers,
      body: init.body as string,
      signal: init.signal,
    });
    const text = await body.text();
    return {
      url,
      ok: statusCode < 300,
      status: statusCode,
      headers: new Headers(headers as Record<string, string>),
      text: async () => text,
      json: async () => JSON.parse(text),
    } as Response;
  };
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
