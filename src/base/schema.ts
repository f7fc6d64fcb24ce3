import { z } from "zod";
import { suggestion } from "./suggest.ts";

/** An object of settings that a user writes. An unknown key is an error that suggests the nearest one. */
export function settingsObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `unknown setting "${issue.keys[0]}". ${suggestion(issue.keys[0], Object.keys(shape))}`
        : undefined,
  });
}

/** The values that a part's own settings take once they are checked, with their defaults filled in. */
export type SettingsOf<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

export const share = z.number().min(0).max(1);
export const count = z.int().min(1);

/** The first thing wrong with a value, and the path to it. In a union, the alternative that got furthest speaks. */
export function firstProblem(issues: readonly z.core.$ZodIssue[]): { path: PropertyKey[]; message: string } {
  const [issue] = issues;
  if (issue.code === "invalid_union") {
    const fitting = issue.errors.find(([first]) => first.path.length > 0 || first.code !== "invalid_type");
    if (fitting) {
      const inner = firstProblem(fitting);
      return { path: [...issue.path, ...inner.path], message: inner.message };
    }
  }
  return { path: issue.path, message: issue.message };
}
