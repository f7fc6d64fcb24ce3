import { lookUp } from "../../base/collections.ts";
import { labelOf } from "../../base/labels.ts";
import { percent } from "../../report/wording.ts";
import type { Detail, Said, Use } from "../detail.ts";
import { type Content, type Html, html } from "../html.ts";

export interface Agents {
  roles: ReadonlyMap<string, string>;
  tried: ReadonlySet<string>;
}

/** In the order shown. */
const USES: Record<Use, string> = {
  turn: "Reply that counted",
  perturbed: "Probe with an idle sentence, not counted",
  reordered: "Probe with the options moved, not counted",
  uncertain: "Reply that may be a probe's, or the other side's",
};

const PURPOSES = {
  query: "Choice of a tool query",
  argument: "Argument that it was told to write",
  mutation: "Rewrite of a prior",
  grading: "Grading",
  discarded: "Paid for, and not used",
};

export function folded(summary: Content, body: Content): Html {
  return html`<details class="fold"><summary>${summary}</summary>${body}</details>`;
}

function replyView({ model, purpose, sample, text, stop, order, labelProbabilities }: Said, label: string): Html {
  const heading = [
    label,
    purpose === "repair" && "second try",
    purpose === "belief" && sample !== undefined && `sample ${sample + 1}`,
    model,
    stop !== "end" && stop,
  ];
  const letters = order?.map((option, place) => `its ${labelOf(place)} is ${labelOf(option)}`).join(", ");
  const labels = labelProbabilities
    ?.map((probability, place) => `${labelOf(place)} ${percent(probability, 2)}`)
    .join(", ");
  return folded(
    heading.filter(Boolean).join(" · "),
    html`<pre>${text}</pre>${labels && html`<p class="note">Token probabilities: ${labels}.</p>`}
    ${letters && html`<p class="note">The agent saw the options in an order of its own: ${letters}.</p>`}`,
  );
}

/** Of the replies that gave a turn its belief, each but the last was followed by a second try or by a tool's result. */
function labelInTurn(reply: Said, later: readonly Said[], hasBelief: boolean): string {
  const next = later.find(({ purpose }) => !lookUp(PURPOSES, purpose));
  const earlier = next?.purpose === "repair" ? "Reply that could not be read" : "Earlier reply in this turn";
  const last = hasBelief && reply.stop === "end" ? USES.turn : "Reply that gave no belief";
  return lookUp(PURPOSES, reply.purpose) ?? (next && reply.sample === undefined ? earlier : last);
}

export function turnReplies(said: readonly Said[], hasBelief: boolean): Content {
  return Object.entries(USES).map(([wanted, label]) =>
    said
      .filter(({ use }) => use === wanted)
      .map((reply, place, all) =>
        replyView(reply, wanted === "turn" ? labelInTurn(reply, all.slice(place + 1), hasBelief) : label),
      ),
  );
}

export function otherCalls({ replies, sitting, control }: Detail, { tried }: Agents): Content {
  const seated = [...sitting.rounds[0], ...(control?.rounds[0] ?? [])].map(([agent]) => agent);
  function labelFor({ agent, purpose, round }: Said): string {
    if (purpose.startsWith("guard ")) return `Check by ${purpose.slice("guard ".length)} of its post in round ${round}`;
    if (lookUp(PURPOSES, purpose)) return `${lookUp(PURPOSES, purpose)}`;
    if (seated.some((whole) => agent.startsWith(`${whole}/`))) return `Reply within a nested swarm, round ${round}`;
    return tried.has(agent) ? "Reply in a child's trial, not counted" : "Reply that did not count here";
  }
  const others = replies
    .filter(({ use }) => !use)
    .map((reply) => replyView(reply, `${reply.agent} · ${labelFor(reply)}`));
  return others.length > 0 && html`<h4>Other calls</h4>${others}`;
}
