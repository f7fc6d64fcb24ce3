import { range } from "../../base/numbers.ts";
import { topOption } from "../../belief/belief.ts";
import { posterior, type World } from "../world.ts";
import { either, type Generator, sample } from "./scenario.ts";

const NAMES = ["Amara", "Boris", "Chen", "Dalia", "Emeka", "Freya", "Goran", "Hana"];
const TESTS = ["navigation", "first aid", "radio", "repair", "swimming", "weather", "rope", "night watch"];
const PASSES = { best: 85, others: 25 };
const SHARES = 6;

/**
 * Everyone gets the facts that speak against the candidate whom all the facts favour, and the rest are scattered.
 * The deal depends on the facts alone, so it adds nothing to the exact posterior.
 */
function deal(facts: string[], world: World): string[][] {
  const favourite = topOption(posterior(world, facts, world.options.length));
  const misleads = (fact: string): boolean =>
    posterior(world, [fact], world.options.length)[favourite] < world.prior[0];
  const telling = facts.filter((fact) => !misleads(fact));
  return range(SHARES).map((share) => [...facts.filter(misleads), ...telling.filter((_, at) => at % SHARES === share)]);
}

/** What everyone knows points away from the best candidate. */
export const hiddenProfile: Generator = (random) => {
  const candidates = sample(NAMES, 3, random);
  const tests = sample(TESTS, 5, random);
  const clues = candidates.flatMap((name) =>
    tests.map((test) =>
      either(
        `${name} passed the ${test} test.`,
        `${name} failed the ${test} test.`,
        candidates.map((best) => (best === name ? PASSES.best : PASSES.others) / 100),
      ),
    ),
  );
  return {
    question:
      `Exactly one of three candidates is a skilled sailor, who passes each test with probability ${PASSES.best}%. ` +
      `The others pass with probability ${PASSES.others}%. Each took ${tests.length} tests. Who is the skilled sailor?`,
    options: candidates,
    clues,
    deal,
  };
};
