import type { Agent } from "../agents/agent.ts";
import type { Section } from "./section.ts";

export interface Ancestor extends Omit<Agent, "calibration"> {
  alive: boolean;
}

export interface EvolutionSummary {
  births: number;
  deaths: number;
  /** How many are alive at the end. */
  population: number;
  /** Everyone who has lived, with their last rating. */
  lineage: Ancestor[];
}

export function evolutionSection(): Section<EvolutionSummary> {
  const everyone = new Map<string, Ancestor>();
  let births = 0;
  function enter({ calibration: _, ...agent }: Agent): void {
    everyone.set(agent.id, { ...agent, alive: true });
  }
  function update(id: string, change: Partial<Ancestor>): void {
    Object.assign(everyone.get(id) ?? {}, change);
  }
  return {
    event(event, phase) {
      if (phase !== "main") return;
      if (event.type === "phase") event.agents.forEach(enter);
      if (event.type === "death") update(event.agent, { alive: false });
      if (event.type === "birth") {
        births += 1;
        enter(event.agent);
      }
      if (event.type === "ratings") {
        for (const [index, id] of event.agents.entries()) update(id, { rating: event.ratings[index] });
      }
    },
    finish() {
      const lineage = [...everyone.values()];
      const population = lineage.filter(({ alive }) => alive).length;
      return { births, deaths: lineage.length - population, population, lineage };
    },
  };
}
