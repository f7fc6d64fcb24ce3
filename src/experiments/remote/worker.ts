import { availableParallelism } from "node:os";
import { UserError } from "../../base/errors.ts";
import type { SwarmSettings } from "../../engine/settings.ts";
import { type ModelConfig, modelName } from "../../models/settings.ts";
import { threadCrew } from "../study/threads.ts";
import { readSettings } from "../swarm-file.ts";
import { modelOffer } from "./calls.ts";
import { cellOffer } from "./cells.ts";
import { linkTo } from "./redis.ts";
import { type Offer, serve } from "./serve.ts";

export interface WorkerOptions {
  /** Such as `redis://host:6379`. */
  redis: string;
  /** The path of a swarm file, whose models and concurrency are used. */
  swarm?: string;
  /** With no models, it serves any model of each provider whose key or address is in its environment. */
  settings?: Pick<SwarmSettings, "models" | "concurrency">;
  /** How many cells of recorded or simulated agents it runs at once. By default, one for each core. */
  cells?: number;
  onWarning?(message: string): void;
}

export interface RunningWorker {
  /** Of Redis, with no password. */
  address: string;
  models: string[];
  cells: number;
  /** Takes no more jobs, and resolves once those under way are answered. */
  close(): Promise<void>;
}

function modelsInEnvironment(): ModelConfig[] {
  const isSet = (provider: string): boolean =>
    ["API_KEY", "BASE_URL"].some((name) => process.env[`${provider.toUpperCase()}_${name}`]?.trim());
  return ["openai", "anthropic"].filter(isSet).map((provider) => ({ model: `${provider}:*` }));
}

/** Serves model calls and whole cells to the runs that use the same Redis. It resolves once it is taking jobs. */
export async function startWorker(options: WorkerOptions): Promise<RunningWorker> {
  const { cells = availableParallelism(), onWarning = () => {} } = options;
  if (!Number.isInteger(cells) || cells < 0) throw new UserError(`--cells is ${cells}. Give a whole number from 0.`);
  const { models: listed, concurrency } = readSettings(options.swarm, options.settings);
  const models = listed.length > 0 ? listed.filter(({ model }) => !/^(sim|panel):/.test(model)) : modelsInEnvironment();
  const crew = threadCrew(cells, undefined);
  const offers: Offer[] = cells > 0 ? [cellOffer(crew)] : [];
  for (const config of models) offers.push(await modelOffer(config, concurrency));
  if (offers.length === 0) throw new UserError("This worker has nothing to serve. Give --model, or --cells above 0.");

  const link = await linkTo(options.redis);
  let lastWarning: string | undefined;
  function warnOnce(message: string): void {
    if (message !== lastWarning) onWarning(message);
    lastWarning = message;
  }
  const stops = await Promise.all(offers.map((offer) => serve(link, offer, warnOnce)));
  return {
    address: link.address,
    models: models.map(modelName),
    cells,
    async close() {
      await Promise.all(stops.map((stop) => stop()));
      await crew.close?.();
      link.redis.disconnect();
    },
  };
}
