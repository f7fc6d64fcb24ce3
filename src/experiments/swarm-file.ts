import { dirname, resolve } from "node:path";
import { parseDocument } from "yaml";
import { lookUp } from "../base/collections.ts";
import { UserError } from "../base/errors.ts";
import { readText } from "../base/files.ts";
import { firstProblem } from "../base/schema.ts";
import { type CheckedSettings, settingsSchema } from "../engine/settings.ts";

type Tree = Record<string, unknown>;

function isTree(value: unknown): value is Tree {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Later values win, key by key. An empty value leaves the earlier one, or the default. */
export function merged(base: object, overrides: object): Tree {
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined && value !== null);
  const entries = given.map(([key, value]) => {
    const earlier = lookUp(base as Tree, key);
    return [key, isTree(value) ? merged(isTree(earlier) ? earlier : {}, value) : value];
  });
  return { ...base, ...Object.fromEntries(entries) };
}

function parseYaml(text: string, place: string): unknown {
  const document = parseDocument(text, { merge: true });
  const [error] = document.errors;
  if (error) throw new UserError(`${place} is not valid YAML: ${error.message.trim()}`);
  return document.toJS();
}

/** Reads `KEY=VALUE`. Dots in the key reach into nested settings, and the value is YAML. */
export function parseAssignment(assignment: string): Tree {
  const [, key, text] = /^([^=]+)=(.+)$/s.exec(assignment) ?? [];
  if (!key) throw new UserError(`"${assignment}" is not a setting. Write KEY=VALUE, such as pool=mean.`);
  const path = key.trim().split(".");
  return path.reduceRight((value, name) => ({ [name]: value }), parseYaml(text, `The value of ${key}`)) as Tree;
}

function check(settings: Tree, place: string): CheckedSettings {
  const parsed = settingsSchema.safeParse(settings);
  if (parsed.success) return parsed.data;
  const { path, message } = firstProblem(parsed.error.issues);
  const value = path.reduce<unknown>((tree, key) => (tree as Tree | undefined)?.[key as string], settings);
  const shown = value === undefined || typeof value === "object" ? "" : ` is ${JSON.stringify(value)}`;
  throw new UserError(`${place}: ${path.length > 0 ? `${path.join(".")}${shown}: ` : ""}${message}`);
}

/** Makes every path absolute, so that a run can be resumed from anywhere. */
function anchored(settings: CheckedSettings, folder: string): CheckedSettings {
  const anchor = (spec: string): string =>
    spec.replace(/^(local|swarm):(?!hf:)(.+)$/, (_, provider, path) => `${provider}:${resolve(folder, path)}`);
  const { models, agents, prompts } = settings;
  return {
    ...settings,
    models: models.map((config) => ({ ...config, model: anchor(config.model) })),
    agents: Array.isArray(agents)
      ? agents.map((agent) => ({ ...agent, model: agent.model && anchor(agent.model) }))
      : agents,
    prompts: prompts && resolve(folder, prompts),
  };
}

function readSwarmFile(path: string): CheckedSettings {
  const tree = parseYaml(readText(path), path) ?? {};
  if (!isTree(tree)) throw new UserError(`${path} must hold settings, one on each line, such as "agents: 6".`);
  return anchored(check(merged({}, tree), path), dirname(path));
}

/** The settings of a swarm file, if there is one, under some overrides. A file's paths are relative to that file. */
export function readSettings(swarmFile: string | undefined, overrides: object = {}): CheckedSettings {
  const base = swarmFile === undefined ? {} : readSwarmFile(swarmFile);
  return anchored(check(merged(base, overrides), "In the settings"), process.cwd());
}
