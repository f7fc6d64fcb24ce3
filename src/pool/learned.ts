import { entryOf } from "../base/collections.ts";
import { meanPool } from "../belief/pools.ts";
import { featuresOf } from "./features.ts";
import { createLearner, type Learner, type Temperament } from "./learner.ts";
import { mixture, type Standing } from "./mixture.ts";
import type { Pool } from "./pool.ts";

/** Expects agents that know much the same, as language models do. */
export function wary(size: number): Temperament {
  const agentVariance = 0.13 / Math.sqrt(size);
  return { sharpness: 0.9, agentWeight: 0, agentVariance, inheritance: 0.5, lapseRate: 0.002, drift: 0.0001 };
}

/** Expects agents that each bring evidence of their own, and that change. */
const TRUSTING: Temperament = {
  sharpness: 0.2,
  agentWeight: 0.7,
  agentVariance: 0.1,
  inheritance: 1,
  lapseRate: 0.07,
  drift: 0.001,
};

/** The mixture's first weights. The agents share theirs, and the learners have the rest. */
const MEAN_SHARE = 1 / 8;
const AGENTS_SHARE = 1 / 8;
/** No learner falls further behind than this, so the pool can change its mind. */
const LEAST_LOG_WEIGHT = Math.log(1e-3);
/** Topics past this many get no weights of their own, which bounds memory where each question names a new one. */
const MOST_TOPICS = 256;

/** Logit learners, the plain mean and each single agent, mixed by Bayes' rule. docs/calibration.md has the method. */
export function learnedPool(founders: number): Pool {
  const learners: (Standing & { learner: Learner })[] = [
    { learner: createLearner(wary(founders)), logWeight: Math.log(0.8) },
    { learner: createLearner(TRUSTING), logWeight: Math.log(0.2) },
  ];
  const learned: Standing = { logWeight: Math.log(1 - MEAN_SHARE - AGENTS_SHARE) };
  const mean: Standing = { logWeight: Math.log(MEAN_SHARE) };
  const agents = new Map<string, Standing>();
  const newcomer = (): Standing => ({ logWeight: Math.log(AGENTS_SHARE / founders) });
  const topics = new Map<string | undefined, number>();

  return {
    combine(voices, question) {
      if (question.topic !== undefined && topics.size < MOST_TOPICS) entryOf(topics, question.topic, () => topics.size);
      const topic = topics.get(question.topic);
      const features = featuresOf(voices.map(({ agent, belief, weight }) => ({ id: agent.id, belief, weight })));
      const inner = mixture(
        learners.map((standing) => ({ standing, belief: standing.learner.predict(features, topic), weight: 1 })),
      );
      const plainMean = meanPool(
        voices.map(({ belief }) => belief),
        voices.map(({ weight }) => weight),
      );
      const outer = mixture([
        { standing: learned, belief: inner.belief, weight: 1 },
        { standing: mean, belief: plainMean, weight: 1 },
        ...voices.map(({ agent, belief, weight }) => ({
          standing: entryOf(agents, agent.id, newcomer),
          belief,
          weight,
        })),
      ]);
      return {
        belief: outer.belief,
        learn(answer) {
          outer.learn(answer);
          inner.learn(answer);
          const top = Math.max(...learners.map(({ logWeight }) => logWeight));
          for (const standing of learners) {
            standing.logWeight = Math.max(standing.logWeight - top, LEAST_LOG_WEIGHT);
            standing.learner.learn(features, answer, topic);
          }
        },
      };
    },
    born(child) {
      for (const { learner } of learners) learner.born(child);
      agents.set(child.id, { logWeight: entryOf(agents, child.parents[0], newcomer).logWeight - Math.LN2 });
    },
    died(agent) {
      for (const { learner } of learners) learner.died(agent);
    },
  };
}
