import { maxBy } from "../base/collections.ts";
import { type Belief, uniform } from "../belief/belief.ts";
import { meanPool, votePool } from "../belief/pools.ts";
import { addToProfile, emptyProfile, type Profile, type ProfileTally, profileOf } from "../belief/profile.ts";
import { emptyTally, logLoss, type Score, scoreOf } from "../belief/scores.ts";
import type { TurnRecord } from "../engine/events.ts";
import type { PoolSettings } from "../pool/settings.ts";
import { createSkills } from "../pool/skills.ts";
import { type Interval, pairedDifference } from "./intervals.ts";
import { type Independence, independenceOf } from "./scores/independence.ts";
import { bestLine, createRoster, lineOf, lossesOfLine, type SealedTurn } from "./scores/roster.ts";
import {
  type Entry,
  entryAt,
  type Losses,
  type RoundScores,
  roundSlices,
  type TopicScores,
  timelineOf,
  topicSlices,
} from "./scores/slices.ts";
import { type Verdict, verdictOf } from "./scores/verdict.ts";
import type { Section } from "./section.ts";

export type Baseline = "mean" | "vote" | "bestAgent" | "calibratedLeader";

/** Of its sealed beliefs, on the questions that it was asked. A failed reply counts as the uniform belief. */
export interface AgentScores {
  id: string;
  questions: number;
  raw: Entry;
  calibrated: Entry;
}

export interface Scores {
  collective: Profile;
  /** What a user would get without the swarm, from the sealed beliefs. See `everyoneAsked`. */
  baselines: {
    mean: Profile;
    vote: Profile;
    /** With `inherits`, the score is that of the agent's line of descent. */
    bestAgent: Score & { id?: string; questions: number; inherits: boolean };
    calibratedLeader: Profile;
  };
  /** Whether every living agent was asked every graded question. If not, what needs their beliefs is null. */
  everyoneAsked: boolean;
  /** The collective less each baseline, paired by question. Below 0, the collective is better. */
  differences: Record<Baseline, { logLoss: Interval }>;
  verdict: Verdict;
  independence: Independence;
  /** The mean log-loss so far, at up to 60 points of the run. */
  timeline: ({ questions: number } & Record<"collective" | Baseline, number | null>)[];
  rounds: RoundScores[];
  /** The collective on each topic, the largest first. */
  topics: TopicScores[];
  /** The living, and of the dead those among the 500 that answered most. */
  agents: AgentScores[];
}

const MOST_AGENTS = 500;
/** The luck of a birth lasts for much of a run, so only long batches show it. */
const BATCHES_UNDER_EVOLUTION = 5;

interface Track {
  tally: ProfileTally;
  losses: number[];
}

const emptyTrack = (): Track => ({ tally: emptyProfile(), losses: [] });

export function scoresSection({ ask }: Pick<PoolSettings, "ask">): Section<Scores> {
  const [collective, mean, vote, leader] = [emptyTrack(), emptyTrack(), emptyTrack(), emptyTrack()];
  const [roster, skills, byRound, byTopic] = [createRoster(), createSkills(), roundSlices(), topicSlices()];
  const dead = new Set<string>();
  let everyoneAsked = true;
  let calls = 0;

  // Less a standard error, so that the lead does not go to a lucky newborn.
  const provenSkill = ({ agent }: SealedTurn): number => skills.bound(agent, -1);

  return {
    question(outcome) {
      const { rounds, answer, answerable, topic } = outcome;
      if (answer === undefined) return;
      const grade = { answer, answerable };
      const abstention = uniform(outcome.collective.length);
      const pooled = (rule: typeof meanPool, turns: readonly TurnRecord[]): Belief => {
        const beliefs = turns.map(({ belief }) => belief).filter((belief) => belief !== undefined);
        return beliefs.length > 0 ? rule(beliefs) : abstention;
      };
      const follow = ({ tally, losses }: Track, belief: Belief): void => {
        addToProfile(tally, belief, answer, answerable);
        losses.push(logLoss(belief, answer));
      };
      const turns = rounds[0]
        .filter(({ belief, failure }) => belief || failure)
        .map(({ agent, belief = abstention, calibrated = abstention }) => ({ agent, belief, calibrated }));
      const leading = maxBy(turns, provenSkill)?.calibrated ?? abstention;
      const means = rounds.map((round) => pooled(meanPool, round));

      everyoneAsked &&= outcome.unasked === 0;
      calls += outcome.calls;
      roster.add(collective.losses.length, turns, answer, answerable);
      follow(collective, outcome.collective);
      follow(mean, means[0]);
      follow(vote, pooled(votePool, rounds[0]));
      follow(leader, leading);
      byRound.add(means, grade);
      if (topic !== undefined) byTopic.add(topic, outcome.collective, leading, grade);
      skills.learn(
        turns.map(({ agent }) => agent),
        turns.map(({ calibrated }) => logLoss(calibrated, answer)),
      );
    },

    event(event) {
      if (event.type === "birth") for (const part of [roster, skills]) part.born(event.agent);
      if (event.type === "death") dead.add(event.agent);
    },

    finish() {
      const graded = collective.losses.length;
      const careers = roster.careers();
      const longestFirst = careers.toSorted((a, b) => b.raw.count - a.raw.count);
      const ranks = new Map(longestFirst.map((career, rank) => [career, rank]));
      const [fullMean, fullVote] = everyoneAsked ? [mean, vote] : [emptyTrack(), emptyTrack()];
      // Where beliefs decided whom to ask, the leader among those asked would be too easy to beat.
      const fairLeader = everyoneAsked || ask === "all" ? leader : emptyTrack();
      const best = everyoneAsked ? bestLine(careers) : undefined;
      const bestLosses = best ? lossesOfLine(best) : [];
      const against = (losses: Losses): { logLoss: Interval } => ({
        logLoss: pairedDifference(
          losses.flatMap((loss, place) => (loss === undefined ? [] : collective.losses[place] - loss)),
          0.95,
          dead.size > 0 ? BATCHES_UNDER_EVOLUTION : undefined,
        ),
      });
      const series = {
        mean: fullMean.losses,
        vote: fullVote.losses,
        bestAgent: bestLosses,
        calibratedLeader: fairLeader.losses,
      };
      const differences = {
        mean: against(series.mean),
        vote: against(series.vote),
        bestAgent: against(series.bestAgent),
        calibratedLeader: against(series.calibratedLeader),
      };
      const line = best ? lineOf(best) : emptyTally();
      return {
        collective: profileOf(collective.tally),
        baselines: {
          mean: profileOf(fullMean.tally),
          vote: profileOf(fullVote.tally),
          bestAgent: { ...scoreOf(line), id: best?.id, questions: line.count, inherits: best?.parent !== undefined },
          calibratedLeader: profileOf(fairLeader.tally),
        },
        everyoneAsked,
        differences,
        verdict: verdictOf(differences.calibratedLeader.logLoss, graded, calls / graded),
        independence: everyoneAsked ? independenceOf(longestFirst, graded) : independenceOf([], 0),
        timeline: timelineOf({ collective: collective.losses, ...series }, graded),
        rounds: byRound.finish(),
        topics: byTopic.finish(fairLeader === leader),
        agents: careers.flatMap((career) => {
          const rank = ranks.get(career) ?? 0;
          const { id, raw, calibrated } = career;
          if (rank >= MOST_AGENTS && dead.has(id)) return [];
          return { id, questions: raw.count, raw: entryAt(rank, raw), calibrated: entryAt(rank, calibrated) };
        }),
      };
    },
  };
}
