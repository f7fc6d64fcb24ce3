import type { Hooks } from "../lever.ts";
import { harm } from "../payoffs.ts";
import type { GovernanceSettings, LeverOptions } from "../settings.ts";

export function tax({ rate }: LeverOptions<"tax">, { payoffs }: GovernanceSettings): Hooks {
  return { charge: () => rate * payoffs.gain };
}

/** SWARM's ρE. */
export function externality({ share }: LeverOptions<"externality">, { payoffs }: GovernanceSettings): Hooks {
  return { charge: (label) => share * harm(label, payoffs) };
}
