import type { Agent } from "../agents/agent.ts";
import { FOUNDER_CALIBRATION } from "../agents/calibration.ts";
import { UserError } from "../base/errors.ts";
import type { TaskRow } from "../tasks/task.ts";
import { STARTING_RATING } from "./ratings.ts";
import type { EvolutionSettings } from "./settings.ts";

/** The last of a run's questions are held out. With `order=file` and a file in order of time, they are the future. */
export function splitRows(rows: readonly TaskRow[], holdout: number): Record<"training" | "heldOut", TaskRow[]> {
  const trainingCount = rows.length - Math.round(holdout * rows.length);
  return { training: rows.slice(0, trainingCount), heldOut: rows.slice(trainingCount) };
}

/** An agent as it enters the holdout. It keeps what it inherited in its prior, and nothing that it learned. */
export function afresh(agent: Agent): Agent {
  return { ...agent, calibration: FOUNDER_CALIBRATION, rating: STARTING_RATING };
}

/** Refuses settings that these founders and questions cannot meet. */
export function checkEvolution(settings: EvolutionSettings, founders: number, rows: readonly TaskRow[]): void {
  const { holdout, islands, maxPopulation } = settings;
  if (maxPopulation < founders) {
    throw new UserError(`maxPopulation is ${maxPopulation}. Raise it to hold the ${founders} founders.`);
  }
  if (islands.count > 1 && founders < 2 * islands.count) {
    throw new UserError(`${islands.count} islands need ${2 * islands.count} agents, two each. There are ${founders}.`);
  }
  if (holdout === 0) return;
  for (const [name, part] of Object.entries(splitRows(rows, holdout))) {
    if (part.some(({ answer }) => answer !== undefined)) continue;
    const use = name === "training" ? "train on" : "hold out";
    throw new UserError(`holdout=${holdout} of ${rows.length} questions leaves none with an answer to ${use}.`);
  }
}
