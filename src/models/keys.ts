import { UserError } from "../base/errors.ts";
import type { ModelConfig } from "./settings.ts";

/** Where to call a provider, and with which key. A key goes only to the address that the environment gives it. */
export function credentials(prefix: "OPENAI" | "ANTHROPIC", config: ModelConfig): { apiKey: string; baseURL?: string } {
  const ownAddress = process.env[`${prefix}_BASE_URL`] || undefined;
  if (config.baseUrl && config.baseUrl !== ownAddress) return { apiKey: "none", baseURL: config.baseUrl };
  const apiKey = process.env[`${prefix}_API_KEY`] || (ownAddress && "none");
  if (!apiKey) throw new UserError(`${config.model} needs a key. Set ${prefix}_API_KEY in .env or the environment.`);
  return { apiKey, baseURL: ownAddress };
}
