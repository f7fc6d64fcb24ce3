import { z } from "zod";
import { lookUp } from "../base/collections.ts";
import { sum } from "../base/numbers.ts";
import { count } from "../base/schema.ts";
import type { World } from "./world.ts";

/** A tool that a question brings: a table of inputs and results. The results stay with the board until asked for. */
export const taskToolSchema = z.strictObject({
  name: z.string().regex(/^[\w.-]+$/, "use letters, digits, _, . and - in a tool's name"),
  description: z.string(),
  /** The shares of evidence whose holders may query it. By default, everyone may. */
  holders: z.array(z.int().min(0)).optional(),
  /** How many queries its holders have between them. 1 by default. */
  quota: count.optional(),
  queries: z
    .array(
      z.strictObject({
        input: z.string(),
        result: z.string(),
        /** What the board is told in place of the result. */
        summary: z.string().optional(),
        /** Every result that it could have had, each with a likelihood in the question's world. */
        outcomes: z.array(z.string()).optional(),
      }),
    )
    .min(1),
});

export type TaskTool = z.output<typeof taskToolSchema>;

interface Parts {
  options?: readonly string[];
  evidence?: readonly unknown[];
  tools?: readonly TaskTool[];
  world?: World;
}

function worldProblem({ options: rightIn, prior, likelihoods }: World, optionCount: number): string | undefined {
  if (rightIn.some((option) => option >= optionCount)) return "world.options names an option that the question lacks";
  if (Math.abs(sum(prior) - 1) > 0.01) return "world.prior does not add up to 1";
  const isUneven = [prior, ...Object.values(likelihoods)].some(({ length }) => length !== rightIn.length);
  return isUneven ? `world.prior and each likelihood need ${rightIn.length} numbers, one for each state` : undefined;
}

/** Where a row's tools and world do not fit the rest of it, the reason. */
export function misfitOf({ options = [], evidence = [], tools = [], world }: Parts): string | undefined {
  if (new Set(tools.map(({ name }) => name)).size < tools.length) return "two tools have the same name";
  for (const { name, holders = [], queries } of tools) {
    if (holders.some((share) => share >= evidence.length)) return `${name}'s holders name a share that evidence lacks`;
    const unknown = queries.flatMap(({ outcomes = [] }) => outcomes).find((text) => !lookUp(world?.likelihoods, text));
    if (unknown !== undefined) return `world.likelihoods lacks ${name}'s outcome "${unknown}"`;
  }
  return world && worldProblem(world, options.length);
}
