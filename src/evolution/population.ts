import type { Agent, Report } from "../agents/agent.ts";
import { calibrate, updateCalibration } from "../agents/calibration.ts";
import { maxBy } from "../base/collections.ts";
import { range } from "../base/numbers.ts";
import type { Belief } from "../belief/belief.ts";
import type { Question } from "../tasks/question.ts";
import { type Census, censusOf } from "./diversity.ts";
import { type Life, newLife } from "./life.ts";
import { type Breeding, type BreedingSettings, type Child, childrenOf } from "./mutation.ts";
import { createRater } from "./ratings.ts";
import { withMiss } from "./rewrite.ts";
import { createRota } from "./rota.ts";
import { boundsOf, fateOf } from "./selection.ts";
import type { EvolutionSettings } from "./settings.ts";

export type EvolutionEvent =
  /** Of all who are alive, to three decimals. */
  | { type: "ratings"; agents: string[]; ratings: number[] }
  | ({ type: "census" } & Census)
  | ({ type: "birth"; cause: string; island: number } & Child)
  | { type: "death"; agent: string; cause: string }
  | { type: "migration"; agent: string; island: number };

/** A question whose answer has been revealed. */
export interface Lesson {
  question: Question;
  position: number;
  reports: readonly Report[];
  answer: number;
}

/** Who is alive, and all that each has learned. */
export interface Population {
  /** In their order of birth. */
  living(): readonly Agent[];
  /** The agents whose turn it is to answer a question. It is called once for each, in order. */
  rota(position: number): readonly Agent[];
  calibrate(agent: Agent, belief: Belief): Belief;
  /** Calibrations and ratings learn, and then agents split or die. */
  learn(lesson: Lesson): Promise<EvolutionEvent[]>;
  /** The living in order of their form, and then, until there are enough, the latest parents and the latest dead. */
  best(count: number): Agent[];
}

const CENSUS_EVERY = 10;

/** Founders are dealt over the islands in turn. */
export function founderIsland(place: number, { islands }: Pick<EvolutionSettings, "islands">): number {
  return place % islands.count;
}

export function createPopulation(
  founders: readonly Agent[],
  settings: BreedingSettings,
  breeding: Breeding,
): Population {
  const lives = new Map<Agent, Life>();
  const usedIds = new Set(founders.map(({ id }) => id));
  const parents: Agent[] = [];
  const dead = new Map<Agent, Life>();
  const rota = createRota(settings);
  const isCalibrating = settings.calibration === "on";
  const keepsMisses = settings.evolution !== "off" && (breeding.lines.size > 0 || breeding.rewriter);
  const islands = range(settings.islands.count).map((island) => ({
    members: [] as Life[],
    rate: createRater(settings),
    bounds: boundsOf(island, founders.filter((_, place) => founderIsland(place, settings) === island).length, settings),
  }));
  let lessons = 0;

  function settle(life: Life, island: number): void {
    life.island = island;
    lives.set(life.agent, life);
    islands[island].members.push(life);
  }

  function leaveIsland(life: Life): void {
    const { members } = islands[life.island];
    members.splice(members.indexOf(life), 1);
  }

  function freshId(): string {
    let serial = usedIds.size + 1;
    while (usedIds.has(`a${serial}`)) serial++;
    usedIds.add(`a${serial}`);
    return `a${serial}`;
  }

  function kill(life: Life, cause: string): EvolutionEvent {
    leaveIsland(life);
    lives.delete(life.agent);
    dead.set(life.agent, life);
    return { type: "death", agent: life.agent.id, cause };
  }

  async function split(parent: Life, cause: string, question: Question): Promise<EvolutionEvent[]> {
    const { island } = parent;
    const children = await childrenOf(parent, [freshId(), freshId()], question.id, settings, breeding);
    for (const { agent } of children) settle(newLife({ ...agent }, parent), island);
    parents.push(parent.agent);
    const births = children.map((child): EvolutionEvent => ({ type: "birth", ...child, cause, island }));
    return [...births, kill(parent, `split: ${cause}`)];
  }

  /** Each island's highest rated agent moves to the next in a ring (§11.3), so every island keeps its size. */
  function migrate(): EvolutionEvent[] {
    const migrants = islands.flatMap(({ members }) => maxBy(members, ({ agent }) => agent.rating) ?? []);
    return migrants.map((life) => {
      leaveIsland(life);
      settle(life, (life.island + 1) % islands.length);
      return { type: "migration", agent: life.agent.id, island: life.island };
    });
  }

  /**
   * Returns those who were rated. A late reply of a dead agent is not, but it stands as a rival: under a long `lag`, the
   * worst agents would otherwise have the field to themselves whenever the best had just split.
   */
  function rate(lesson: Lesson): Life[] {
    const { question, answer } = lesson;
    const fields = islands.map(() => ({ lives: [] as Life[], reports: [] as Report[] }));
    for (const report of lesson.reports) {
      const { agent, sealed } = report;
      const life = lives.get(agent);
      if (!life) continue;
      if (sealed && isCalibrating) agent.calibration = updateCalibration(agent.calibration, sealed, answer);
      if (sealed && keepsMisses) life.misses = withMiss(life.misses, { question, belief: sealed, answer });
      fields[life.island].lives.push(life);
      fields[life.island].reports.push(report);
    }
    for (const report of lesson.reports) {
      const late = dead.get(report.agent);
      if (late) fields[late.island].reports.push(report);
    }
    const rated: Life[] = [];
    fields.forEach((field, island) => {
      if (field.lives.length === 0 || field.reports.length < 2) return;
      islands[island].rate(field, lesson, islands[island].members);
      for (const life of field.lives) {
        life.age += 1;
        life.lowFor = life.agent.rating < settings.selection.dieAt ? life.lowFor + 1 : 0;
        rated.push(life);
      }
    });
    return rated;
  }

  async function learn(lesson: Lesson): Promise<EvolutionEvent[]> {
    const rated = rate(lesson);
    const living = [...lives.keys()];
    const ratings = living.map(({ rating }) => Math.round(1000 * rating) / 1000);
    const events: EvolutionEvent[] = [{ type: "ratings", agents: living.map(({ id }) => id), ratings }];
    lessons += 1;
    if (lessons % CENSUS_EVERY === 0) events.push({ type: "census", ...censusOf([...lives.values()]) });
    if (settings.evolution === "off") return events;

    for (const life of rated) {
      const { members, bounds } = islands[life.island];
      const fate = fateOf(life, members, bounds, settings);
      if (!fate || !lives.has(life.agent)) continue;
      if (fate.kind === "die") events.push(kill(life, fate.cause));
      else {
        events.push(...(await split(life, fate.cause, lesson.question)));
        if (fate.displaced) events.push(kill(fate.displaced.life, fate.displaced.cause));
      }
    }
    if (islands.length > 1 && lessons % settings.islands.migrateEvery === 0) events.push(...migrate());
    return events;
  }

  for (const [place, founder] of founders.entries()) settle(newLife({ ...founder }), founderIsland(place, settings));
  return {
    living: () => [...lives.keys()],
    rota: (position) => rota([...lives.keys()], position),
    calibrate: (agent, belief) => (isCalibrating ? calibrate(agent.calibration, belief) : belief),
    learn,
    best(count) {
      const inForm = [...lives.values()].sort((a, b) => b.form - a.form).map(({ agent }) => agent);
      return [...new Set([...inForm, ...parents.toReversed(), ...[...dead.keys()].reverse()])].slice(0, count);
    },
  };
}
