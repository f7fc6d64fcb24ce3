import { isBehindApi, splitSpec } from "../../models/providers.ts";
import type { Estimate } from "../../operations/dry-run.ts";
import type { Summary } from "../../report/summary.ts";
import { whole } from "../../report/wording.ts";
import { counted, dollars, plain, table, wrapped } from "../text.ts";
import { compactTable } from "./layout.ts";

export function spendingBlock(summary: Summary): string | undefined {
  const { spendingByModel, modelCalls, reusedCalls, savedUsd, unconfirmedUsd } = summary;
  // Seven columns leave little room, and it is the end of a name that tells one model from the next.
  const ids = spendingByModel.map(({ model }) => (isBehindApi({ model }) ? splitSpec(model).id : model));
  const areDistinct = new Set(ids).size === ids.length;
  const rows = spendingByModel.map((bill, place) => [
    areDistinct ? ids[place] : bill.model,
    ...[bill.modelCalls, bill.inputTokens, bill.cachedTokens, bill.outputTokens, bill.reasoningTokens].map(whole),
    bill.unpricedCalls > 0 ? "n/a" : dollars(bill.costUsd),
  ]);
  const saving = savedUsd > 0 ? `, saving ${dollars(savedUsd)}` : "";
  const parts = [
    modelCalls > 0 && compactTable(["model", "calls", "tokens in", "cached", "out", "reasoning", "cost"], rows),
    unconfirmedUsd > 0 &&
      wrapped(`${dollars(unconfirmedUsd)} of that is the most that calls with no reply or no count can have cost.`),
    reusedCalls > 0 &&
      wrapped(`Reused from earlier runs: ${counted(reusedCalls, "call")}${saving}. To ask afresh: --set cache=off`),
  ];
  return parts.filter(Boolean).join("\n") || undefined;
}

/** A prompt keeps its own lines, for that is how the model gets it. */
function promptText({ model, caller, system, user }: Estimate["prompts"][number]): string {
  const heading = `── ${caller.purpose}, round ${caller.round}: ${caller.agent} on ${model}`;
  return [heading, "[system]", ...system.split("\n"), "[user]", ...user.split("\n")].map(wrapped).join("\n");
}

export function estimateText({ questions, calls, costUsd, budgetUsd, growth, models, prompts }: Estimate): string {
  if (models.length === 0) return `Dry run: ${counted(questions, "question")}, with no model to call and no cost.`;
  const rows = models.map((estimate) => [
    plain(estimate.model),
    estimate.elicit ?? "",
    ...[estimate.calls, estimate.inputTokens, estimate.outputTokens].map(whole),
    estimate.costUsd === null ? "n/a" : dollars(estimate.costUsd),
  ]);
  const unpriced = models.filter((estimate) => estimate.costUsd === null).map(({ model }) => model);
  const cost = unpriced.length < models.length ? `, about ${dollars(costUsd)}` : "";
  const sentences = [
    `Dry run: ${counted(questions, "question")}, about ${counted(calls, "call")}${cost}. Nothing was sent.`,
    unpriced.length > 0 && `Not priced: ${unpriced.join(", ")}.`,
    growth > 1 && `Evolution can multiply this by up to ${Number(growth.toFixed(2))}.`,
    costUsd > 0 && "A model that thinks before it answers costs more.",
    costUsd > 0 && `The run would stop at ${dollars(budgetUsd)}${costUsd > budgetUsd ? ": raise --budget" : ""}.`,
  ];
  return [
    ...prompts.map(promptText),
    table(["model", "elicit", "calls", "tokens in", "tokens out", "cost"], rows),
    wrapped(sentences.filter(Boolean).join(" ")),
  ].join("\n\n");
}
