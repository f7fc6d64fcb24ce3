import type { Identity } from "../agents/agent.ts";
import { entryOf } from "../base/collections.ts";
import { type Belief, softmax } from "../belief/belief.ts";
import type { Features } from "./features.ts";
import { createGaussian, type Weight } from "./gaussian.ts";
import type { Temperament } from "./temperaments.ts";

/** A weight, and how far it departs from that on each topic. Departures are independent Gaussians. */
interface Term {
  weight: Weight;
  departures: number[];
  variances: number[];
}

/** A multinomial logit over the features, learned one answer at a time. */
export interface Learner {
  predict(features: Features, topic?: number): Belief;
  learn(features: Features, answer: number, topic?: number): void;
  /** Predicts as it would now, whatever is learned later, and without regard to topic. */
  frozen(agents: readonly string[]): (features: Features) => Belief;
  born(child: Identity): void;
  died(agent: string): void;
}

/** Prior variances of the weights on the swarm's rows. */
const SWARM_VARIANCES = [0.1, 0.3, 0.3];
/** A departure's prior variance, as a share of its weight's. */
const TOPIC_SHARE = 0.2;
/** The prior lapse rate counts as this many answers. */
const LAPSE_EVIDENCE = 30;

function logitsOf({ values, optionCount }: Features, weights: readonly number[]): number[] {
  const logits = new Array<number>(optionCount).fill(0);
  for (let row = 0; row < weights.length; row++) {
    for (let option = 0; option < optionCount; option++)
      logits[option] += weights[row] * values[row * optionCount + option];
  }
  return logits;
}

function withLapses(belief: Belief, lapseRate: number): Belief {
  return belief.map((probability) => (1 - lapseRate) * probability + lapseRate / belief.length);
}

/** The gradient, in the weights, of the log-odds of the answer against all the other options. */
function gradientOf({ values, optionCount }: Features, logits: readonly number[], answer: number): Float64Array {
  const rivals = softmax(logits.map((logit, option) => (option === answer ? -Infinity : logit)));
  const gradient = new Float64Array(values.length / optionCount);
  for (let row = 0; row < gradient.length; row++) {
    let total = values[row * optionCount + answer];
    for (let option = 0; option < optionCount; option++) total -= rivals[option] * values[row * optionCount + option];
    gradient[row] = total;
  }
  return gradient;
}

export function createLearner(temperament: Temperament): Learner {
  const { sharpness, agentWeight, agentVariance, bendVariance, inheritance, drift } = temperament;
  const gaussian = createGaussian(drift);
  const newTerm = (mean: number, variance: number, departures: number[] = []): Term => ({
    weight: gaussian.add(mean, variance),
    departures,
    variances: [],
  });
  const swarmTerms = SWARM_VARIANCES.map((variance, row) => newTerm(row === 0 ? sharpness : 0, variance));
  const agentTerms = new Map<string, Term[]>();
  const newcomer = (): Term[] => [newTerm(agentWeight, agentVariance), newTerm(0, bendVariance)];
  let { lapseRate } = temperament;
  let answers = LAPSE_EVIDENCE;

  function termsOf({ agents }: Features): Term[] {
    const terms = [...swarmTerms];
    for (const id of agents) for (const term of entryOf(agentTerms, id, newcomer)) terms.push(term);
    return terms;
  }

  function meansOf(terms: readonly Term[], topic?: number): number[] {
    return terms.map(({ weight, departures }) => weight.mean + (topic === undefined ? 0 : (departures[topic] ?? 0)));
  }

  return {
    predict: (features, topic) => withLapses(softmax(logitsOf(features, meansOf(termsOf(features), topic))), lapseRate),

    learn(features, answer, topic) {
      const terms = termsOf(features);
      const logits = logitsOf(features, meansOf(terms, topic));
      const gradient = gradientOf(features, logits, answer);
      let variance = gaussian.varianceOf(
        terms.map(({ weight }) => weight),
        gradient,
      );
      if (topic !== undefined) {
        terms.forEach(({ weight, variances }, row) => {
          variances[topic] ??= TOPIC_SHARE * weight.priorVariance;
          variance += variances[topic] * gradient[row] ** 2;
        });
      }

      // An answer that looks like a lapse moves the weights less. The damping is MacKay's, for a logistic
      // likelihood under a Gaussian, and keeps the covariance positive.
      const fit = softmax(logits)[answer];
      const lapse = lapseRate / features.optionCount;
      const heeded = 1 - lapse / ((1 - lapseRate) * fit + lapse);
      const damping = 1 / Math.sqrt(1 + (Math.PI / 8) * variance);
      const slope = heeded * damping * (1 - fit);
      const curvature = slope * damping * fit;

      gaussian.step(slope, curvature);
      answers += 1;
      lapseRate += (1 - heeded - lapseRate) / answers;
      if (topic === undefined) return;
      terms.forEach(({ departures, variances }, row) => {
        const response = variances[topic] * gradient[row];
        departures[topic] = (departures[topic] ?? 0) + slope * response;
        variances[topic] -= curvature * response ** 2;
      });
    },

    frozen(agents) {
      const swarmMeans = meansOf(swarmTerms);
      const means = new Map(agents.map((id) => [id, meansOf(entryOf(agentTerms, id, newcomer))]));
      const rate = lapseRate;
      return (features) => {
        const weights = swarmMeans.concat(...features.agents.map((id) => means.get(id) ?? []));
        return withLapses(softmax(logitsOf(features, weights)), rate);
      };
    },

    born({ id, parents }) {
      const inherited = agentTerms.get(parents[0])?.map(({ weight, departures }) =>
        newTerm(
          inheritance * weight.mean,
          weight.priorVariance,
          departures.map((departure) => inheritance * departure),
        ),
      );
      if (inherited) agentTerms.set(id, inherited);
    },

    died(agent) {
      for (const { weight } of entryOf(agentTerms, agent, newcomer)) gaussian.retire(weight);
    },
  };
}
