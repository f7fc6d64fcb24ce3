import { topOption } from "../../belief/belief.ts";
import { type Hooks, perAgent, type Sanction, type Standing } from "../lever.ts";
import type { LeverOptions } from "../settings.ts";

/** Oldest first. */
type Dissents = { position: number; option: number }[];

const DISSENTS_KEPT = 24;
/** Groups are found afresh after this many questions, as that compares agents in pairs. */
const REGROUP_EVERY = 4;

/** Over the time that both lists cover: the dissents that two agents share, and the questions on which either has one. */
function inCommon(ours: Dissents, theirs: Dissents): { shared: number; all: number } {
  const start = (list: Dissents): number => (list.length < DISSENTS_KEPT ? 0 : list[0].position);
  const since = Math.max(start(ours), start(theirs));
  let [shared, all] = [0, 0];
  for (let [us, them] = [0, 0]; us < ours.length || them < theirs.length; ) {
    const [our, their] = [ours[us]?.position ?? Infinity, theirs[them]?.position ?? Infinity];
    if (our === their && ours[us].option === theirs[them].option) shared++;
    if (Math.min(our, their) >= since) all++;
    if (our <= their) us++;
    if (their <= our) them++;
  }
  return { shared, all };
}

/**
 * Agreeing with the swarm shows nothing, as good agents all do. Leaving it on the same questions, for the same options,
 * shows one mind behind several names. It needs no answers.
 */
export function collusion({ overlap, evidence }: LeverOptions<"collusion">): Hooks {
  const stateOf = perAgent(() => ({ dissents: [] as Dissents, groupSize: 1 }));

  function actTogether(one: Standing, other: Standing): boolean {
    const { shared, all } = inCommon(stateOf(one).dissents, stateOf(other).dissents);
    return shared >= evidence && shared >= overlap * all;
  }

  function regroup(agents: readonly Standing[]): Sanction[] {
    const groups: Standing[][] = [];
    for (const agent of agents) {
      const group = groups.find(([first]) => actTogether(first, agent));
      if (group) group.push(agent);
      else groups.push([agent]);
    }
    return groups.flatMap((group) =>
      group.flatMap((agent) => {
        const wasAlone = stateOf(agent).groupSize === 1;
        stateOf(agent).groupSize = group.length;
        if (!wasAlone || group.length === 1) return [];
        const partner = group[agent === group[0] ? 1 : 0].id;
        return { agent, condition: `dissents together with ${partner}, in a group of ${group.length}` };
      }),
    );
  }

  return {
    weigh: ({ author }) => 1 / stateOf(author).groupSize,
    review({ final, position }) {
      for (const { author, belief, dissents } of final) {
        const kept = stateOf(author).dissents;
        if (dissents && kept.push({ position, option: topOption(belief) }) > DISSENTS_KEPT) kept.shift();
      }
      return position % REGROUP_EVERY === 0 ? regroup(final.map(({ author }) => author)) : [];
    },
  };
}
