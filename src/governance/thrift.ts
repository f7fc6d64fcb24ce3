import type { Identity } from "../agents/agent.ts";
import type { Respondent, Turn, View } from "../agents/respondent.ts";
import { sum } from "../base/numbers.ts";
import { leverNames } from "./catalogue.ts";
import { realisedLabel } from "./payoffs.ts";
import type { GovernanceSettings } from "./settings.ts";

/** It abstains where, if its belief is right, the claim would lose money on average. */
function worthOffering(turn: Turn, { notice }: View): Turn {
  if (turn.kind !== "report" || !notice) return turn;
  const { belief, calls, digest } = turn;
  const beneficial = sum(belief.map((probability, option) => probability * (realisedLabel(belief, option) ?? 0.5)));
  const expected = beneficial * notice.standing.ifBeneficial + (1 - beneficial) * notice.standing.ifHarmful;
  return expected < 0 ? { kind: "absent", calls, digest } : turn;
}

/** Where claims have a price, gives agents that have no prompt the choice that live ones make for themselves. */
export function thrifty(
  respondent: Respondent,
  settings: GovernanceSettings,
  isLive: (agent: Identity) => boolean,
): Respondent {
  if (!leverNames(settings).some((name) => name === "tax" || name === "externality")) return respondent;
  return {
    ...respondent,
    respond(agent, view) {
      const turn = respondent.respond(agent, view);
      if (isLive(agent)) return turn;
      return turn instanceof Promise ? turn.then((given) => worthOffering(given, view)) : worthOffering(turn, view);
    },
  };
}
