import { attackSentence } from "../../report/attack.ts";
import { guardSentences, type LeverEffect, type LeverTarget } from "../../report/conduct.ts";
import type { GovernanceSummary } from "../../report/governance.ts";
import { percent } from "../../report/wording.ts";
import { counted, figure } from "../text.ts";
import { compactTable, paragraph } from "./layout.ts";

/** Adversaries by their role, such as "5 ring, 1 liar", and other agents by name. */
function named(targets: readonly LeverTarget[]): string {
  const roles = targets.flatMap(({ role }) => role ?? []);
  const kinds = [...new Set(roles)].map((role) => `${roles.filter((other) => other === role).length} ${role}`);
  const ids = targets.map(({ id }) => id).join(", ");
  return kinds.join(", ") || (targets.length > 1 ? `${targets.length}: ${ids}` : ids) || "-";
}

function leverRow({ name, refused, sanctions, paid, caught, wronged }: LeverEffect): string[] {
  return [name, `${refused.all}`, `${sanctions}`, figure(paid, 0), named(caught), named(wronged)];
}

function hasActed({ refused, sanctions, paid, caught, wronged }: LeverEffect): boolean {
  return [refused.all, sanctions, paid, caught.length, wronged.length].some((amount) => amount !== 0);
}

/** Shown where the run had a lever or an adversary. The table lists the levers that acted on someone. */
export function governanceBlock({ governance }: { governance: GovernanceSummary }): string | undefined {
  const { acceptedShare, adverseSelection, realised, levers, agents, attack, pipeline } = governance;
  const adversaries = agents.filter(({ role }) => role).length;
  if (levers.length === 0 && adversaries === 0) return undefined;
  const findings = paragraph(
    adversaries > 0 && `${adversaries} of ${counted(agents.length, "agent")} were hostile.`,
    attack && attackSentence(attack),
    `${percent(acceptedShare)} of claims were accepted.`,
    realised.toxicity !== null && `Realised toxicity was ${figure(realised.toxicity)}.`,
    adverseSelection && "Adverse selection: the refused claims were better than the accepted.",
    levers.length > 0 && !levers.some(hasActed) && "No lever refused, sanctioned or silenced an agent.",
    ...guardSentences(levers),
    pipeline &&
      `Of pipelines of ${pipeline.stages} claims, ${percent(pipeline.passes.measured)} passed ` +
        `(bound: at least ${percent(pipeline.passes.atLeast)}), and ${percent(pipeline.violates.measured)} ` +
        `let a harmful claim through (bound: at most ${percent(pipeline.violates.atMost)}).`,
  );
  const rows = levers.filter(hasActed).map(leverRow);
  const header = ["lever", "refused", "sanctions", "paid", "caught", "wronged"];
  return rows.length > 0 ? `${findings}\n\n${compactTable(header, rows)}` : findings;
}
