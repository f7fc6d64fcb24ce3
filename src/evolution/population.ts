import type { Agent, Report } from "../agents/agent.ts";
import { calibrate, updateCalibration } from "../agents/calibration.ts";
import type { Prompts } from "../agents/prompts.ts";
import { maxBy } from "../base/collections.ts";
import { type Belief, flooredLog, uniform } from "../belief/belief.ts";
import type { Line } from "../models/switchboard.ts";
import type { Question } from "../tasks/question.ts";
import { childOf } from "./mutation.ts";
import { rate, recentre } from "./ratings.ts";
import type { EvolutionSettings } from "./settings.ts";

export type EvolutionEvent =
  | { type: "ratings"; agents: string[]; ratings: number[] }
  | { type: "birth"; agent: Agent; cause: string; calls: number }
  | { type: "death"; agent: string; cause: string };

/** A question whose answer has been revealed. */
export interface Lesson {
  question: Question;
  position: number;
  reports: readonly Report[];
  answer: number;
}

/** Who is alive, and all that each has learned. */
export interface Population {
  living(): readonly Agent[];
  /** The agents whose turn it is to answer a question. */
  rota(position: number): readonly Agent[];
  calibrate(agent: Agent, belief: Belief): Belief;
  /** Calibrations and ratings learn, and then agents split or die. */
  learn(lesson: Lesson): Promise<EvolutionEvent[]>;
}

export interface Breeding {
  prompts: Prompts;
  /** The live models, by name. */
  lines: ReadonlyMap<string, Line>;
}

export function createPopulation(
  founders: readonly Agent[],
  settings: EvolutionSettings,
  breeding: Breeding,
): Population {
  const { step, splitAt, dieAt, grace } = settings.selection;
  const alive = new Set(founders.map((founder) => ({ ...founder })));
  const usedIds = new Set(founders.map(({ id }) => id));
  const lowFor = new WeakMap<Agent, number>();
  const floor = Math.max(2, Math.ceil(founders.length / 2));
  const library = Object.values(breeding.prompts.priors);

  function freshId(): string {
    let serial = usedIds.size + 1;
    while (usedIds.has(`a${serial}`)) serial++;
    usedIds.add(`a${serial}`);
    return `a${serial}`;
  }

  function kill(agent: Agent, cause: string): EvolutionEvent {
    alive.delete(agent);
    return { type: "death", agent: agent.id, cause };
  }

  function split(parent: Agent): EvolutionEvent[] {
    const cause = `rating ${parent.rating.toFixed(3)} reached ${splitAt}`;
    const others = [...alive].filter((agent) => agent !== parent);
    const weakest = alive.size >= settings.maxPopulation ? maxBy(others, (agent) => -agent.rating) : undefined;
    const children = [freshId(), freshId()].map((id) => childOf(parent, id, library, settings.seed));
    for (const child of children) alive.add(child);
    return [
      ...children.map((child): EvolutionEvent => ({ type: "birth", agent: { ...child }, cause, calls: 0 })),
      kill(parent, `split: ${cause}`),
      ...(weakest ? [kill(weakest, `weakest at the cap of ${settings.maxPopulation}`)] : []),
    ];
  }

  function select(rated: readonly Agent[]): EvolutionEvent[] {
    return rated.flatMap((agent) => {
      if (!alive.has(agent)) return [];
      if (agent.rating >= splitAt) return split(agent);
      const streak = agent.rating < dieAt ? (lowFor.get(agent) ?? 0) + 1 : 0;
      lowFor.set(agent, streak);
      return streak >= grace && alive.size > floor
        ? [kill(agent, `rating below ${dieAt} for ${streak} questions`)]
        : [];
    });
  }

  return {
    living: () => [...alive],
    rota: () => [...alive],
    calibrate: (agent, belief) => calibrate(agent.calibration, belief),
    async learn({ question, reports, answer }) {
      const current = reports.filter(({ agent }) => alive.has(agent));
      for (const { agent, sealed } of current) {
        if (sealed) agent.calibration = updateCalibration(agent.calibration, sealed, answer);
      }
      const rated = current.map(({ agent }) => agent);
      const abstention = uniform(question.options.length);
      const logScores = current.map(({ calibratedSealed = abstention }) => flooredLog(calibratedSealed[answer]));
      rate(rated, logScores, step);
      recentre([...alive]);
      const ratings: EvolutionEvent = {
        type: "ratings",
        agents: [...alive].map(({ id }) => id),
        ratings: [...alive].map(({ rating }) => rating),
      };
      return [ratings, ...(settings.evolution === "on" ? select(rated) : [])];
    },
  };
}
