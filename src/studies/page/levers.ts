import { entryOf } from "../../base/collections.ts";
import { sum } from "../../base/numbers.ts";
import { type Html, html } from "../../page/html.ts";
import { type Chapter, longTable, note } from "../../page/parts.ts";
import type { LeverEffect, LeverTarget } from "../../report/conduct.ts";
import { counted, prose, whole } from "../../report/wording.ts";
import type { RunNotes, StudyView } from "./view.ts";

type Side = "caught" | "wronged";
const SIDES: Side[] = ["caught", "wronged"];

/** Such as `a6, a7 (ring, 5 seeds); a2 (1 seed)`, the most often named first. */
export function namedOverSeeds(bySeed: readonly (readonly Pick<LeverTarget, "id" | "role">[])[]): string {
  const times = new Map<string, { id: string; role?: string; seeds: number }>();
  for (const { id, role } of bySeed.flat()) entryOf(times, `${role} ${id}`, () => ({ id, role, seeds: 0 })).seeds += 1;
  const groups = new Map<string, string[]>();
  for (const { id, role, seeds } of [...times.values()].sort((a, b) => b.seeds - a.seeds)) {
    const aside = [role, bySeed.length > 1 && counted(seeds, "seed")].filter(Boolean).join(", ");
    entryOf(groups, aside, () => []).push(id);
  }
  return [...groups].map(([aside, ids]) => ids.sort().join(", ") + (aside && ` (${aside})`)).join("; ") || "none";
}

/** How many agents any lever reached, of those that it could have, summed over the seeds. */
function reached(runs: readonly RunNotes[], side: Side): string {
  const count = sum(runs.map(({ levers }) => new Set(levers.flatMap((lever) => lever[side].map(({ id }) => id))).size));
  const agents = runs.flatMap((run) => run.agents);
  const adversaries = agents.filter(({ role }) => role).length;
  const among = adversaries === 0 ? agents.length : side === "caught" ? adversaries : agents.length - adversaries;
  return `${whole(count)} of ${whole(among)}`;
}

function leverRows(runs: readonly RunNotes[]): string[][] {
  const byName = new Map<string, LeverEffect[]>();
  for (const lever of runs.flatMap(({ levers }) => levers)) entryOf(byName, lever.name, () => []).push(lever);
  const hasActed = ({ refused, caught, wronged }: LeverEffect): boolean =>
    refused.all + caught.length + wronged.length > 0;
  return [...byName]
    .filter(([, bySeed]) => bySeed.some(hasActed))
    .map(([name, bySeed]) => [
      name,
      ...SIDES.map((side) => namedOverSeeds(bySeed.map((lever) => lever[side]))),
      whole(sum(bySeed.map(({ refused }) => refused.all))),
      whole(sum(bySeed.map(({ refused }) => refused.harmful))),
    ]);
}

export function leversChapter({ summary, runs, labels }: StudyView): Chapter | undefined {
  const governed = [...runs.keys()].filter((arm) => runs[arm].some(({ levers }) => levers.length > 0));
  if (governed.length === 0) return undefined;
  const nameOf = (arm: number): Html => html`<b>${labels[arm]}</b>`;
  const hasAdversaries = (arm: number): boolean => runs[arm][0].agents.some(({ role }) => role);
  const rows = governed.flatMap((arm) => leverRows(runs[arm]).map((row) => [nameOf(arm), ...row]));
  return {
    title: "Levers",
    body: [
      longTable(
        ["<Arm", "Caught by any lever", "Wronged by any lever"],
        governed.map((arm) => [nameOf(arm), ...SIDES.map((side) => reached(runs[arm], side))]),
      ),
      note(
        prose(
          "These are the agents that a lever sanctioned, or silenced by a tenth or more.",
          governed.some(hasAdversaries) && "An adversary among them was caught, and any other agent wronged.",
          !governed.every(hasAdversaries) &&
            "In an arm with no adversary, an agent was caught if most of what it lost proved harmful, and otherwise wronged.",
          summary.seeds > 1 && `Counts are summed over the ${summary.seeds} seeds.`,
        ),
      ),
      rows.length > 0 && [
        longTable(["<Arm", "<Lever", "<Caught", "<Wronged", "Claims refused", "Of those, harmful"], rows),
        note("A lever that refused no claim and reached no agent is left out."),
      ],
    ],
  };
}
