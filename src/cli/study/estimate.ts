import { whole } from "../../report/wording.ts";
import type { StudyEstimate } from "../../studies/dry-run.ts";
import { counted, dollars, wrapped } from "../text.ts";
import { armsTable } from "./arms-table.ts";

export function studyEstimateText({ seeds, calls, costUsd, unshared, budgetUsd, arms }: StudyEstimate): string {
  const size = `${counted(arms.length, "arm")}, ${counted(seeds, "seed")}`;
  const models = arms.flatMap((arm) => arm.models);
  if (models.length === 0) return `Dry run: ${size}, with no model to call and no cost.`;
  const unpriced = new Set(models.filter((estimate) => estimate.costUsd === null).map(({ model }) => model));
  const amount = (calls: number, costUsd: number): string =>
    counted(calls, "call") + (costUsd > 0 ? ` and ${dollars(costUsd)}` : "");
  const growth = Math.max(...arms.map((arm) => arm.growth));
  const advice =
    costUsd > budgetUsd ? ": raise --budget" : unshared.costUsd > budgetUsd ? ", which may be too little" : "";
  const sentences = [
    `Dry run: ${size}, about ${amount(calls, costUsd)}. Nothing was sent.`,
    calls < unshared.calls &&
      `A call that arms share is counted once. With none shared, it would be ${amount(unshared.calls, unshared.costUsd)}.`,
    unpriced.size > 0 && `Not priced: ${[...unpriced].join(", ")}.`,
    growth > 1 && `Evolution can set arms apart, and multiply their calls by up to ${Number(growth.toFixed(2))}.`,
    costUsd > 0 && "A model that thinks before it answers costs more.",
    costUsd > 0 && `It would stop at ${dollars(budgetUsd)}${advice}.`,
  ];
  const rows = arms.map((arm) => [
    whole(arm.questions),
    whole(seeds * arm.calls),
    arm.models.some((estimate) => estimate.costUsd === null) ? "n/a" : dollars(seeds * arm.costUsd),
  ]);
  return [
    armsTable(
      { header: ["arm"], rows: arms.map(({ name }) => [name]) },
      ["questions", "calls alone", "cost alone"],
      rows,
    ),
    wrapped(sentences.filter(Boolean).join(" ")),
  ].join("\n\n");
}
