import type { Agent } from "../agents/agent.ts";
import { sum } from "../base/numbers.ts";
import { normalStream, randomStream, shuffled } from "../base/random.ts";
import { isRecorded } from "../models/providers.ts";
import type { Question } from "../tasks/question.ts";
import { rarityBonuses } from "./diversity.ts";
import type { Estimate } from "./estimate.ts";
import type { SelectionEvent, TrialEvent } from "./events.ts";
import type { Member } from "./member.ts";
import { type Breeding, type BreedingSettings, childOf, configOf } from "./mutation.ts";
import { labelsOf, withKey } from "./rewrite.ts";
import { islandMembers, nextIds, type PopulationState } from "./state.ts";
import type { TrialRunner } from "./trial-runner.ts";
import { gainOf, spendable, type Trial } from "./trials.ts";
import { verdictOn } from "./verdict.ts";

/** An island has a child on trial for every two agents, within these bounds. */
const FEWEST_ON_TRIAL = 3;
const MOST_ON_TRIAL = 16;
/** Trials that take longer are more at once: as many again for every so many questions of `trialEvery`. */
const QUESTIONS_PER_ROOM = 8;
const MISSES_SHOWN = 6;

/** The next questions of one child's trial, and those of them on which its parent is asked as well. */
interface Batch {
  child: Agent;
  parent: Agent;
  questions: Question[];
  forParent: Question[];
}

interface Parent {
  batch: Omit<Batch, "child">;
  merit: Estimate;
}

async function hold({ child, parent, questions, forParent }: Batch, trialRunner: TrialRunner): Promise<TrialEvent> {
  const [own, parents] = await Promise.all([trialRunner.ask(child, questions), trialRunner.ask(parent, forParent)]);
  const replies = questions.map((question, place) => ({
    question: question.id,
    child: own.attempts[place],
    parent: parents.attempts[forParent.indexOf(question)],
  }));
  return { type: "trial", agent: child.id, replies, calls: own.calls + parents.calls };
}

/**
 * Makes children of the best agents, and tries them on graded questions that their parents have answered, in batches,
 * until each has its verdict or the questions or the allowance run out. So a trial waits for no question under way.
 * The run does wait for each batch, which the questions under way can hide only now and then. So with `trialEvery`, a
 * trial gets one batch at a time, as large as all that it has had, until the last time before a holdout.
 */
export async function* breed(
  state: PopulationState,
  question: string,
  settings: BreedingSettings,
  breeding: Breeding & { trialRunner: TrialRunner },
): AsyncGenerator<SelectionEvent> {
  const { trials, members } = state;
  const { trialRunner } = breeding;
  const { grace, diversity, trialEvery = 0 } = settings.selection;
  const horizon = trialRunner.horizon(0);
  if (horizon && horizon.toAnswer < grace) return;
  const nextTime = trialRunner.horizon(trialEvery) ?? { toLearn: Infinity, toAnswer: Infinity };
  const isPaced = trialEvery > 0 && nextTime.toLearn >= 0;
  const batchSize = Math.ceil(grace / 2);
  const roomScale = Math.max(1, trialEvery / QUESTIONS_PER_ROOM);
  const funds = (): number => spendable(trials, horizon?.toLearn ?? 0, settings);
  const parentOf = ({ child }: Trial): Member => members.get(child.agent.parents[0]) as Member;
  const kept = [...trials.questions].reverse().flatMap(([id, attempts]) => {
    const asked = trialRunner.question(id);
    return asked ? [{ asked, attempts }] : [];
  });

  /** Where evidence is dealt out, a reply given in company cannot be compared with a child's. */
  function batchFor(parent: Agent, tried?: Trial["attempts"]): Omit<Batch, "child"> | undefined {
    const most = Math.max(batchSize, trialEvery > 0 ? (tried?.size ?? 0) : 0);
    const next: typeof kept = [];
    for (const question of kept) {
      const isNew = question.attempts.has(parent.id) && !tried?.has(question.asked.id);
      if (isNew && next.push(question) === most) break;
    }
    if (next.length < batchSize) return undefined;
    const unlike = next.filter(({ asked, attempts }) => asked.evidence && !attempts.get(parent.id)?.isAlone);
    return { parent, questions: next.map(({ asked }) => asked), forParent: unlike.map(({ asked }) => asked) };
  }

  function costOf({ questions, forParent }: Omit<Batch, "child">): number {
    return (questions.length + forParent.length) * trials.callsPerTurn.mean;
  }

  /** The agents that can have a child, each with that child's first batch. A recorded agent's could only repeat it. */
  function possibleParents(island: readonly Member[]): Parent[] {
    const bonusOf = rarityBonuses(island, diversity);
    return island.flatMap((member) => {
      const batch = batchFor(member.agent);
      const isAble = batch && !isRecorded(configOf(member.agent, settings.models));
      return isAble ? { batch, merit: { ...member.worth, mean: member.worth.mean + bonusOf(member) } } : [];
    });
  }

  /** Thompson sampling: each agent is drawn about as often as it is likely to be the best. */
  function drawParent(parents: readonly Parent[], id: string): Parent | undefined {
    const draw = normalStream(randomStream(settings.seed, "parent", id));
    const merits = parents.map(({ merit }) => merit.mean + draw() * Math.sqrt(merit.variance));
    return parents[merits.indexOf(Math.max(...merits))];
  }

  /** A child is made only while there is enough left for the shortest trial of every child. */
  async function* conceive(): AsyncGenerator<SelectionEvent> {
    const parents: Agent[] = [];
    const waiting = [...trials.underWay.values()];
    let left = funds() - waiting.length * grace * trials.callsPerTurn.mean;
    for (const turn of state.powers.keys()) {
      const home = (turn + state.serial) % state.powers.length;
      const island = islandMembers(state, home);
      const room = Math.min(MOST_ON_TRIAL, Math.max(FEWEST_ON_TRIAL, island.length / 2)) * roomScale;
      const taken = waiting.filter((trial) => parentOf(trial).island === home).length;
      let possible: Parent[] | undefined;
      for (let place = taken; place < room && left > 0 && island.length > 1; place++) {
        possible ??= possibleParents(island);
        const batch = drawParent(possible, `${state.serial + parents.length}`)?.batch;
        if (!batch) break;
        left -= 1 + 2 * costOf(batch);
        if (left >= 0) parents.push(batch.parent);
      }
    }
    if (parents.length === 0) return;
    const labels = labelsOf(kept.map(({ asked }) => asked));
    const children = nextIds(state, parents.length).map((id, place) => {
      const random = randomStream(settings.seed, "rewrite", id);
      const misses = shuffled((members.get(parents[place].id) as Member).misses, random)
        .slice(0, MISSES_SHOWN)
        .map((miss) => withKey(miss, trialRunner.openKey(miss.id)));
      const isBold = Number(id.slice(1)) % 3 === 0;
      return childOf(parents[place], { id, question, misses, labels, isBold }, settings, breeding);
    });
    for (const child of await Promise.all(children)) yield { type: "child", ...child };
  }

  /** The untried come first, and then the most promising. */
  function affordableBatches(): Batch[] {
    const promise = (trial: Trial): number => (trial.attempts.size > 0 ? gainOf(trial).mean : 1e3);
    const batches: Batch[] = [];
    for (const trial of [...trials.underWay.values()].sort((a, b) => promise(b) - promise(a))) {
      const batch = batchFor(parentOf(trial).agent, trial.attempts);
      if (batch && sum([...batches, batch].map(costOf)) <= funds())
        batches.push({ ...batch, child: trial.child.agent });
    }
    return batches;
  }

  function* judge(): Generator<SelectionEvent> {
    for (const trial of [...trials.underWay.values()]) yield* verdictOn(trial, state, settings);
    // A child that was seated may have taken the seat of another's parent.
    for (const trial of [...trials.underWay.values()]) {
      if (!parentOf(trial)?.isAlive) yield* verdictOn(trial, state, settings);
    }
  }

  yield* judge();
  if (!isPaced || nextTime.toAnswer >= grace) yield* conceive();
  for (let batches = affordableBatches(); batches.length > 0; batches = affordableBatches()) {
    yield* await Promise.all(batches.map((batch) => hold(batch, trialRunner)));
    yield* judge();
    if (isPaced) return;
  }
}
