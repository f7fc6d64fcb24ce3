import { lookUp } from "../../base/collections.ts";
import { UserError } from "../../base/errors.ts";
import { range } from "../../base/numbers.ts";
import { randomStream } from "../../base/random.ts";
import { suggestion } from "../../base/suggest.ts";
import type { TaskSettings } from "../settings.ts";
import type { TaskRow } from "../task.ts";
import { causal } from "./causal.ts";
import { hiddenProfile } from "./hidden-profile.ts";
import { parity } from "./parity.ts";
import { routing } from "./routing.ts";
import { type Generator, realize } from "./scenario.ts";
import { sensors } from "./sensors.ts";

const generators: Record<string, Generator> = {
  "gen:sensors": sensors,
  "gen:hidden-profile": hiddenProfile,
  "gen:parity": parity,
  "gen:routing": routing,
  "gen:causal": causal,
};

const DEFAULT_QUESTIONS = 200;
const MOST_QUESTIONS = 100_000;

/** Each row depends on the seed and its own number alone, so a larger limit makes a superset. */
export function generateRows(
  name: string,
  { seed, limit = DEFAULT_QUESTIONS }: Pick<TaskSettings, "seed" | "limit">,
): TaskRow[] {
  const generator = lookUp(generators, name);
  if (!generator) throw new UserError(`Unknown generator "${name}". ${suggestion(name, Object.keys(generators))}`);
  if (limit > MOST_QUESTIONS)
    throw new UserError(`A generator makes at most ${MOST_QUESTIONS} questions. Lower --limit.`);
  return range(limit).map((index) => {
    const random = randomStream(seed, name, index);
    return { id: `${name.slice("gen:".length)}-${seed}-${index + 1}`, ...realize(generator(random), random) };
  });
}
