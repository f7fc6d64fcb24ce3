import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import Mustache from "mustache";
import { messageOf, UserError } from "../base/errors.ts";
import { bundledPath, readText } from "../base/files.ts";

/** Every word sent to a model: Mustache templates and the library of priors, each by its file's name. */
export interface Prompts {
  templates: Record<string, string>;
  priors: Record<string, string>;
}

function readFolder(folder: string): Record<string, string> {
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith(".md")) : [];
  return Object.fromEntries(
    files.sort().map((file) => [basename(file, ".md"), readText(join(folder, file)).replaceAll("\r\n", "\n").trim()]),
  );
}

/** The prompts that `credence init` made in the working folder, if it did. */
export function projectPrompts(): string | undefined {
  const folder = resolve("prompts");
  const isOurs = ["question.md", "priors"].every((name) => existsSync(join(folder, name)));
  return isOurs && folder !== bundledPath("prompts") ? folder : undefined;
}

/** A user's folder replaces the bundled templates one by one, and the library of priors as a whole. */
export function loadPrompts(folder: string = bundledPath("prompts")): Prompts {
  if (!existsSync(folder)) throw new UserError(`There is no prompts folder at ${folder}. Check the setting "prompts".`);
  const templates = { ...readFolder(bundledPath("prompts")), ...readFolder(folder) };
  for (const [name, template] of Object.entries(templates)) {
    try {
      Mustache.parse(template);
    } catch (error) {
      throw new UserError(`${join(folder, name)}.md is not a valid template: ${messageOf(error)}.`);
    }
  }
  const ownPriors = readFolder(join(folder, "priors"));
  const priors = Object.keys(ownPriors).length > 0 ? ownPriors : readFolder(bundledPath("prompts/priors"));
  return { templates, priors };
}

/** Values go in as they are, and are never read as templates themselves. */
export function render({ templates }: Prompts, name: string, values: object): string {
  return Mustache.render(templates[name], values, (partial) => `${templates[partial]}\n`, { escape: String }).trim();
}
