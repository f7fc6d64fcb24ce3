import type { Agent } from "../agents/agent.ts";
import { centreOf, type Hypothesis } from "../agents/calibration.ts";
import type { Child } from "../evolution/mutation.ts";
import { founderIsland } from "../evolution/population.ts";
import { sentences } from "../evolution/recombine.ts";
import type { EvolutionSettings } from "../evolution/settings.ts";
import type { Section } from "./section.ts";

/** A birth or a death: after how many of the run's questions, and on what condition. */
export interface Occasion {
  at: number;
  cause: string;
}

export interface Ancestor extends Omit<Agent, "calibration">, Pick<Child, "mutation" | "rejected"> {
  alive: boolean;
  /** The last that it lived on. */
  island: number;
  /** At the end for a survivor, and otherwise at birth. */
  calibration: Hypothesis;
  /** Absent for a founder. */
  born?: Occasion;
  died?: Occasion;
  /** The sentences by which its prior differs from its parent's. */
  changes?: { added: string[]; removed: string[] };
}

function changesOf(before: string, after: string): Ancestor["changes"] {
  const [old, now] = [before, after].map(sentences);
  if (before === after) return undefined;
  return { added: now.filter((text) => !old.includes(text)), removed: old.filter((text) => !now.includes(text)) };
}

/** Everyone who has lived in the main phase, in their order of birth, with their last rating. */
export function lineageSection(settings: EvolutionSettings): Section<Ancestor[]> {
  const everyone = new Map<string, Ancestor>();
  let latest: { agents: string[]; ratings: number[] } = { agents: [], ratings: [] };
  let at = 0;
  function enter(agent: Agent, island: number, birth?: Partial<Ancestor>): void {
    everyone.set(agent.id, { ...agent, calibration: centreOf(agent.calibration), alive: true, island, ...birth });
  }
  function update(id: string, change: Partial<Ancestor>): void {
    Object.assign(everyone.get(id) ?? {}, change);
  }
  return {
    question() {
      at += 1;
    },
    event(event, phase) {
      if (phase !== "main") return;
      if (event.type === "phase") {
        for (const [place, agent] of event.agents.entries()) enter(agent, founderIsland(place, settings));
      } else if (event.type === "ratings") {
        latest = event;
      } else if (event.type === "birth") {
        const { agent, island, cause, mutation, rejected } = event;
        const changes = changesOf(everyone.get(agent.parents[0])?.prior ?? "", agent.prior);
        enter(agent, island, { born: { at, cause }, mutation, rejected, changes });
      } else if (event.type === "death") {
        const place = latest.agents.indexOf(event.agent);
        if (place >= 0) update(event.agent, { rating: latest.ratings[place] });
        update(event.agent, { alive: false, died: { at, cause: event.cause } });
      } else if (event.type === "migration") {
        update(event.agent, { island: event.island });
      } else if (event.type === "survivors") {
        for (const { id, calibration } of event.agents) update(id, { calibration: centreOf(calibration) });
      }
    },
    finish() {
      for (const [place, id] of latest.agents.entries()) update(id, { rating: latest.ratings[place] });
      return [...everyone.values()];
    },
  };
}
