import { randomStream } from "../../base/random.ts";
import type { Hooks } from "../lever.ts";
import { realisedLabel } from "../payoffs.ts";
import type { GovernanceSettings, LeverOptions } from "../settings.ts";

/** An audit needs the answer, so scarce truth means fewer. Mistrust sets their rate to √(1 - trust) (Promises, III-P). */
export function audit({ rate, target, fine, freeze }: LeverOptions<"audit">, { seed }: GovernanceSettings): Hooks {
  return {
    learn({ question, claims }, answer) {
      const random = randomStream(seed, "audit", question);
      return claims.flatMap(({ author, belief }) => {
        const isAudited = random() < rate * (target === "mistrust" ? Math.sqrt(1 - author.record) : 1);
        if (!isAudited || realisedLabel(belief, answer) !== 0) return [];
        return {
          agent: author,
          condition: `an audited claim gave the answer ${belief[answer].toFixed(3)}`,
          fine,
          freeze,
        };
      });
    },
  };
}
