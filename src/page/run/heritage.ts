import type { Identity } from "../../agents/agent.ts";
import { sentences } from "../../evolution/recombine.ts";
import { figure } from "../../report/wording.ts";
import { type Content, html } from "../html.ts";

type Heritage = Pick<Identity, "prior" | "traits"> & { model?: string };

/** The sentences of a prior, with those that its parent lacked marked, and then those of the parent's that it lacks. */
function priorChanges(prior: string, before: string): Content {
  const [now, old] = [prior, before].map(sentences);
  return [
    now.map((text) => (old.includes(text) ? html`${text} ` : html`<ins><b>Added:</b> ${text}</ins> `)),
    old.map((text) => !now.includes(text) && html`<del><b>Removed:</b> <s>${text}</s></del> `),
  ];
}

function traitChanges({ traits, model }: Heritage, parent: Heritage | undefined): string[] {
  const changes = (["skill", "sharpness"] as const).flatMap((trait) => {
    const was = parent?.traits ? `${figure(parent.traits[trait], 2)} → ` : "";
    return traits ? `${trait} ${was}${figure(traits[trait], 2)}` : [];
  });
  return parent && model && model !== parent.model ? [`model ${parent.model} → ${model}`, ...changes] : changes;
}

/** An agent's prior and traits, and how they differ from its parent's. */
export function heritageView(agent: Heritage, parent: Heritage | undefined, showsPrior: boolean): Content {
  const prior = parent ? priorChanges(agent.prior, parent.prior) : agent.prior;
  const traits = traitChanges(agent, parent).join(", ");
  return [
    showsPrior && (agent.prior || parent?.prior) && html`<p class="prior">${prior}</p>`,
    traits && html`<p class="prior">${traits}</p>`,
  ];
}
