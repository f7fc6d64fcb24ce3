import type { Report } from "../agents/agent.ts";
import { clamp, sum } from "../base/numbers.ts";
import { randomStream, shuffled } from "../base/random.ts";
import { entropy, flooredLog, uniform } from "../belief/belief.ts";
import { createContributions } from "./contribution.ts";
import { rarityBonuses } from "./diversity.ts";
import type { Life } from "./life.ts";
import type { Lesson } from "./population.ts";
import type { EvolutionSettings } from "./settings.ts";

export const STARTING_RATING = 0.5;

/** The living agents of one island that answered a question. */
export interface Field {
  lives: readonly Life[];
  /** Theirs, and then those of agents that have died since they were asked. There are at least two. */
  reports: readonly Report[];
}

/** Moves the ratings of one island's agents, given an answer. */
export type Rater = (field: Field, lesson: Lesson, island: readonly Life[]) => void;

/** About how many questions an agent's form, and the typical size of a margin, reach back. */
const FORM_MEMORY = 100;
const SPREAD_MEMORY = 50;
/** In nats. Agents that differ by less than this are alike, and their differences are not magnified further. */
const LEAST_SPREAD = 0.02;

/** Each score less the mean of the others: the paper's pairwise margins (§4.3), summed in linear time. */
export function margins(scores: readonly number[]): number[] {
  const total = sum(scores);
  return scores.map((score) => score - (total - score) / (scores.length - 1));
}

/**
 * A margin in units of the agent's typical one. So one step suits agents that differ little or much, and selection,
 * whose thresholds would otherwise favour those who take few risks, does not breed timidity.
 */
function standardised(life: Life, margin: number): number {
  life.experience += 1;
  life.meanSquare += (margin ** 2 - life.meanSquare) / Math.min(life.experience, SPREAD_MEMORY);
  return margin / Math.max(Math.sqrt(life.meanSquare), LEAST_SPREAD);
}

function record(life: Life, margin: number, rating: number): void {
  life.earned += margin;
  life.form += (margin - life.form) / FORM_MEMORY;
  life.agent.rating = clamp(rating, 0, 1);
}

/** Every split loses some rating (λ < ½), so without this the population would drain away. */
function recentre(island: readonly Life[]): void {
  const shift = STARTING_RATING - sum(island.map(({ agent }) => agent.rating)) / island.length;
  for (const { agent } of island) agent.rating = clamp(agent.rating + shift, 0, 1);
}

/** Rates the sealed belief, and what it adds to the pool. The step is linear in the log score, which keeps it proper. */
function meritRater({ selection, evolution, seed }: EvolutionSettings): Rater {
  const contributions = createContributions();
  return ({ lives, reports }, { question, answer }, island) => {
    const abstention = uniform(question.options.length);
    const beliefs = reports.map(({ calibratedSealed }) => calibratedSealed ?? abstention);
    const added = contributions(beliefs, answer);
    const { step, contribution, diversity } = selection;
    const won = margins(
      beliefs.map((belief, seat) => (1 - contribution) * flooredLog(belief[answer]) + contribution * added[seat]),
    );
    const dealt = evolution === "random" ? shuffled(won, randomStream(seed, "lot", question.id)) : won;
    const bonusOf = rarityBonuses(island, diversity);
    lives.forEach((life, seat) => {
      const margin = standardised(life, dealt[seat]);
      record(life, margin, life.agent.rating + step * (margin + bonusOf(life)));
    });
    recentre(island);
  };
}

/**
 * The swarm paper's rules, with the sign of its utility put right: the last report is rated, a bounded function shapes
 * the margins (Definition 6.6), and the rating grows with the report's information gain (Axiom 35).
 */
function paperRater({ selection }: EvolutionSettings): Rater {
  return ({ lives, reports }, { question, answer }) => {
    const abstention = uniform(question.options.length);
    const beliefs = reports.map(({ calibrated }) => calibrated ?? abstention);
    const won = margins(beliefs.map((belief) => flooredLog(belief[answer])));
    const weights = beliefs.map((belief) => 1 + Math.LN2 * (Math.log2(belief.length) - entropy(belief)));
    const meanWeight = sum(weights) / weights.length;
    lives.forEach((life, seat) => {
      const reward = Math.tanh((reports.length - 1) * won[seat]);
      record(life, reward, ((life.agent.rating + selection.step * reward) * weights[seat]) / meanWeight);
    });
  };
}

export function createRater(settings: EvolutionSettings): Rater {
  return settings.evolution === "paper" ? paperRater(settings) : meritRater(settings);
}
