import type { Identity } from "../agents/agent.ts";
import { entryOf, lookUp } from "../base/collections.ts";
import { sum } from "../base/numbers.ts";
import { randomStream } from "../base/random.ts";
import { logLoss } from "../belief/scores.ts";
import type { Testimony } from "./features.ts";
import type { Pool } from "./pool.ts";
import { createScout, stepAfter } from "./scout.ts";
import type { PoolSettings } from "./settings.ts";
import { createSkills } from "./skills.ts";

/** The mth agent is asked, whatever the others said, with a chance of this over m. It falls as lessons add up. */
function curiosity(lessons: number): number {
  return 0.12 + 80 / (lessons + 10);
}

/** An agent is ranked as if it were this many standard errors better, so that a bad start does not bury it. */
const OPTIMISM = 2;
/** In bits. Without a cap, one confident miss would outweigh an agent's first dozens of answers. */
const WORST_LOSS = 4;

/** A model's price over the founders' mean. A model with no price has the mean, and so have all where all are free. */
function relativePrices({ callPrices }: PoolSettings, founders: readonly Identity[]): (model: string) => number {
  const known = founders.flatMap(({ model }) => lookUp(callPrices, model) ?? []);
  const mean = sum(known) / known.length;
  return (model) => (mean > 0 ? (lookUp(callPrices, model) ?? mean) / mean : 1);
}

/** `ask=adaptive`: the same pool, asking agents in order of worth for their price while a call is worth its cost. */
export function askingAdaptively(pool: Pool, settings: PoolSettings, founders: readonly Identity[]): Pool {
  const priceOf = relativePrices(settings, founders);
  const scout = createScout();
  const skills = createSkills();
  const attendance = new Map<string, { asked: number; heard: number }>();
  const attendanceOf = (id: string) => entryOf(attendance, id, () => ({ asked: 1, heard: 1 }));
  const askedAbout = new Map<string, Identity[]>();
  let answers = 0;

  /** In bits. A belief costs more from an agent that often fails to give one. */
  function costOf({ id, model }: Identity): number {
    const { asked, heard } = attendanceOf(id);
    return (settings.callCost * priceOf(model) * asked) / heard;
  }

  return {
    asker(candidates, question) {
      const appraise = scout.appraiser(candidates.map(({ id }) => id));
      // Questions under way will teach too. Without them, a long `lag` would begin by asking everyone everything.
      const lessons = answers + askedAbout.size;
      const least = Math.floor(curiosity(lessons) / randomStream(settings.seed, "curiosity", question.id)());
      const offers = candidates.map((agent) => ({
        agent,
        cost: costOf(agent),
        skill: skills.bound(agent.id, OPTIMISM),
      }));
      const waiting = new Set(offers.sort((a, b) => b.skill - b.cost - (a.skill - a.cost)));
      const asked: Identity[] = [];
      askedAbout.set(question.id, asked);

      return (beliefs) => {
        const heard: Testimony[] = [];
        for (const [id, belief] of beliefs) if (belief) heard.push({ id, belief, weight: 1 });
        const isExploring = heard.length < Math.max(1, least);
        const gain = isExploring ? Infinity : appraise(heard);
        const batch = [...waiting]
          .filter(({ cost }) => cost <= gain)
          .slice(0, Math.max(least, stepAfter(heard.length)) - heard.length);
        for (const offer of batch) {
          waiting.delete(offer);
          asked.push(offer.agent);
        }
        return batch.map(({ agent }) => agent);
      };
    },

    combine(voices, question) {
      for (const { id } of askedAbout.get(question.id) ?? []) attendanceOf(id).asked += 1;
      askedAbout.delete(question.id);
      for (const { agent } of voices) attendanceOf(agent.id).heard += 1;
      const forecast = pool.combine(voices, question);
      return {
        belief: forecast.belief,
        learn(answer) {
          forecast.learn?.(answer);
          answers += 1;
          skills.learn(
            voices.map(({ agent }) => agent.id),
            voices.map(({ calibrated }) => Math.min(WORST_LOSS, logLoss(calibrated, answer))),
          );
          scout.learn(
            voices.map(({ agent, belief, sealed = belief }) => ({ id: agent.id, belief: sealed, weight: 1 })),
            answer,
          );
        },
      };
    },

    born(child) {
      for (const part of [pool, scout, skills]) part.born?.(child);
    },
    died(agent) {
      for (const part of [pool, scout]) part.died?.(agent);
    },
  };
}
