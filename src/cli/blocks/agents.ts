import type { Summary } from "../../report/summary.ts";
import { counted, figure, table } from "../text.ts";

const MOST_SHOWN = 12;

export function agentsBlock({ agents, evolution }: Summary): string {
  const scores = new Map(agents.map((agent) => [agent.id, agent]));
  const living = evolution.lineage.filter(({ alive }) => alive).sort((a, b) => b.rating - a.rating);
  const rows = living
    .slice(0, MOST_SHOWN)
    .map(({ id, rating, parents, prior }) => [
      id,
      figure(rating, 2),
      figure(scores.get(id)?.calibrated.logLoss),
      parents.join(", ") || "-",
      prior,
    ]);
  const hidden = living.length > MOST_SHOWN ? ` The best ${MOST_SHOWN} are shown.` : "";
  return [
    table(["agent", "rating", "log-loss", "parent", living.some(({ prior }) => prior) ? "prior" : ""], rows),
    `${counted(evolution.births, "birth")}, ${counted(evolution.deaths, "death")}, ${living.length} alive.${hidden}`,
  ].join("\n");
}
