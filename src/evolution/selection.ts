import { maxBy } from "../base/collections.ts";
import { range } from "../base/numbers.ts";
import { breed } from "./breed.ts";
import { death, type SelectionEvent } from "./events.ts";
import type { Breeding, BreedingSettings } from "./mutation.ts";
import { selectByPaper } from "./paper.ts";
import { ratingScale, STARTING_RATING } from "./ratings.ts";
import type { EvolutionSettings } from "./settings.ts";
import { islandMembers, type PopulationState } from "./state.ts";

/** In lessons. */
const BREED_EVERY = 4;
/** An interval that is looked at after every question must be wider, or sooner or later luck would kill an agent. */
const WIDENING = 4 / 3;

/** An agent dies when its rating is low, and its whole interval is below the average. An island keeps half its founders. */
function deathsOn(island: number, state: PopulationState, { selection, islands }: EvolutionSettings): SelectionEvent[] {
  const founders = Math.ceil((state.founders.length - island) / islands.count);
  const members = islandMembers(state, island);
  const scale = ratingScale(members);
  return members
    .filter(({ age, agent }) => age >= selection.grace && agent.rating < selection.dieAt)
    .filter(({ worth }) => scale({ ...worth, variance: worth.variance * WIDENING ** 2 }).high < STARTING_RATING)
    .sort((a, b) => a.worth.mean - b.worth.mean)
    .slice(0, Math.max(0, members.length - Math.max(2, Math.ceil(founders / 2))))
    .map((member) => {
      const [rating, high] = [member.agent.rating, scale(member.worth).high].map((value) => value.toFixed(3));
      return death(member, `rating ${rating} below ${selection.dieAt}, and ${high} at most`, true);
    });
}

/** Each island's highest rated agent moves to the next in a ring (§11.3), so every island keeps its size. */
function migrations(state: PopulationState, count: number): SelectionEvent[] {
  return range(count)
    .flatMap((home) => maxBy(islandMembers(state, home), ({ agent }) => agent.rating) ?? [])
    .map(({ agent, island }) => ({ type: "migration", agent: agent.id, island: (island + 1) % count }));
}

/**
 * Decides who is tried, is born, dies or migrates, after the lesson of this question. It changes nothing itself, and
 * expects each event to be carried out before it is asked for the next. With no trial runner, it makes no child that
 * would need a trial.
 */
export async function* select(
  state: PopulationState,
  question: string,
  settings: BreedingSettings,
  breeding: Breeding,
): AsyncGenerator<SelectionEvent> {
  const { count, migrateEvery } = settings.islands;
  const { trialRunner } = breeding;
  if (settings.evolution === "paper") {
    for (const island of range(count)) yield* selectByPaper(state, island, question, settings, breeding);
  } else {
    for (const island of range(count)) yield* deathsOn(island, state, settings);
    if (trialRunner && state.lessons % (settings.selection.trialEvery || BREED_EVERY) === 0)
      yield* breed(state, question, settings, { ...breeding, trialRunner });
  }
  if (count > 1 && state.lessons % migrateEvery === 0) yield* migrations(state, count);
}
