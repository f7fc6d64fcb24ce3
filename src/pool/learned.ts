import { entryOf } from "../base/collections.ts";
import { uniform } from "../belief/belief.ts";
import { meanPool, productPool } from "../belief/pools.ts";
import { featuresOf } from "./features.ts";
import { createLearner } from "./learner.ts";
import { mixture, type Standing } from "./mixture.ts";
import type { Pool } from "./pool.ts";
import { createRelevance } from "./relevance.ts";
import { trusting, wary } from "./temperaments.ts";

const standingOf = (weight: number): Standing => ({ logWeight: Math.log(weight) });

/** No theory falls further behind the best than this, so the pool can change its mind. */
const LEAST_LOG_WEIGHT = Math.log(1e-3);
/** Topics past this many get no weights of their own, which bounds memory where each question names a new one. */
const MOST_TOPICS = 256;

/**
 * Two mixtures by Bayes' rule. The inner one weighs three theories of the swarm: two logit learners, and the product,
 * which is exact for independent Bayesians. The outer one weighs that against the plain mean, each single agent and
 * ignorance. Its first weights give the guarantee: at most 3 bits lost to the mean, 3 + log2 n to any agent, and 5 to
 * the uniform belief, which is the one to beat where the agents know nothing.
 */
export function learnedPool(founders: number): Pool {
  const learners = [wary, trusting].map((temperament) => createLearner(temperament(founders)));
  const relevance = createRelevance();
  const theories = [0.8, 0.15, 0.05].map(standingOf);
  const [theorist, mean, ignorance] = [23 / 32, 1 / 8, 1 / 32].map(standingOf);
  const agents = new Map<string, Standing>();
  const newcomer = (): Standing => standingOf(1 / 8 / founders);
  const topics = new Map<string | undefined, number>();

  return {
    combine(voices, question) {
      if (question.topic !== undefined && topics.size < MOST_TOPICS) entryOf(topics, question.topic, () => topics.size);
      const topic = topics.get(question.topic);
      const beliefs = voices.map(({ belief }) => belief);
      const weights = voices.map(({ weight }) => weight);
      const kept = relevance.of(voices);
      const features = featuresOf(
        voices.map(({ agent, belief, weight }, seat) => ({ id: agent.id, belief, weight: weight * kept[seat] })),
      );
      const predictions = [
        ...learners.map((learner) => learner.predict(features, topic)),
        productPool(beliefs, weights),
      ];
      const inner = mixture(predictions.map((belief, index) => ({ standing: theories[index], belief, weight: 1 })));
      const outer = mixture([
        { standing: theorist, belief: inner.belief, weight: 1 },
        { standing: mean, belief: meanPool(beliefs, weights), weight: 1 },
        { standing: ignorance, belief: uniform(features.optionCount), weight: 1 },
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
          relevance.learn(voices, answer);
          const top = Math.max(...theories.map(({ logWeight }) => logWeight));
          for (const theory of theories) theory.logWeight = Math.max(theory.logWeight - top, LEAST_LOG_WEIGHT);
          for (const learner of learners) learner.learn(features, answer, topic);
        },
      };
    },
    born(child) {
      for (const learner of learners) learner.born(child);
      agents.set(child.id, { logWeight: entryOf(agents, child.parents[0], newcomer).logWeight - Math.LN2 });
    },
    died(agent) {
      for (const learner of learners) learner.died(agent);
    },
  };
}
