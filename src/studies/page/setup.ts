import { entryOf } from "../../base/collections.ts";
import { leverNames } from "../../governance/catalogue.ts";
import { modelName } from "../../models/providers.ts";
import { modelSettings } from "../../models/settings.ts";
import { type Content, html } from "../../page/html.ts";
import { type Chapter, facts, lead, longTable, note } from "../../page/parts.ts";
import { whole } from "../../report/wording.ts";
import { readSettings } from "../../runtime/swarm-file.ts";
import type { Manifest } from "../../store/folder.ts";
import type { StudyView } from "./view.ts";

/** Addresses, commands, headers and paths are not for passing on. */
const PRIVATE = ["mcp", "baseUrl", "headers", "body", "prompts", "answers", "modules"];
const NAME_A_MODEL = ["model", "models", "judge", "guardModel", "host"];
/** These have a fact of their own, follow from others, or only say how calls are made. */
const NOT_LISTED = [
  ...["agents", "adversaries", "rounds", "pool", "evolution", "governance"],
  ...["seed", "maxPopulation", "callPrices", "selection.trialEvery"],
  ...Object.keys(modelSettings),
];

/** As `--set` takes them. */
function assignments(value: unknown, path: readonly string[] = []): string[] {
  if (value === undefined || path.some((key) => PRIVATE.includes(key))) return [];
  if (typeof value === "object" && value !== null) {
    return Object.entries(value).flatMap(([key, inner]) => assignments(inner, [...path, key]));
  }
  const isModel = NAME_A_MODEL.includes(path.findLast((key) => !/^\d+$/.test(key)) ?? "");
  return [`${path.join(".")}=${isModel && `${value}`.includes(":") ? modelName({ model: `${value}` }) : value}`];
}

/** Such as `3 ring (a6, a7, a8)`. */
function adversariesOf({ cast = {} }: Manifest): string {
  const byRole = new Map<string, string[]>();
  for (const [id, role] of Object.entries(cast)) entryOf(byRole, role, () => []).push(id);
  const groups = [...byRole].map(
    ([role, ids]) => `${ids.length} ${role}${ids.length > 8 ? "" : ` (${ids.join(", ")})`}`,
  );
  return groups.sort().join(", ") || "none";
}

function factsOf(manifest: Manifest): Record<string, string> {
  const { settings, founders, ownParts = [], from } = manifest;
  const used = new Set(founders.map(({ model }) => model));
  const models = settings.models
    .filter((config) => used.has(modelName(config)))
    .map((config) => {
      const { elicit, temperature, effort, maxTokens } = config;
      const how = assignments({ elicit, temperature, effort, maxTokens }).join(", ");
      return modelName(config) + (how && ` (${how})`);
    });
  return {
    Models: models.join(", "),
    "Agents in all": whole(founders.length),
    Adversaries: adversariesOf(manifest),
    Rounds: `${settings.rounds}`,
    Pool: settings.pool,
    Evolution: settings.evolution,
    Levers: [...leverNames(settings), ...Object.keys(settings.ownLevers ?? {})].join(", ") || "none",
    ...(ownParts.length > 0 && { "A program's own parts": ownParts.join(", ") }),
    ...(from && { "Trained before, to the ledger head": from.ledgerHead.slice(0, 12) }),
  };
}

/** The rest of what every arm has, where that is not the default. */
function otherShared(manifests: readonly Manifest[]): string[] {
  const defaults = new Set([...assignments(readSettings(undefined)), "lag=1"]);
  const [first, ...others] = manifests.map(({ settings }) => new Set(assignments(settings)));
  const isListed = (text: string): boolean =>
    !NOT_LISTED.some((key) => [".", "="].some((next) => text.startsWith(key + next)));
  return [...first].filter((text) => isListed(text) && !defaults.has(text) && others.every((arm) => arm.has(text)));
}

function codes(texts: readonly string[]): Content {
  return texts.map((text, place) => html`${place > 0 && ", "}<code>${text}</code>`);
}

export function setupChapter({ summary, manifests, labels }: StudyView): Chapter {
  const described = manifests.map(factsOf);
  const [first] = described;
  const names = Object.keys(first);
  const differing = names.filter((name) => described.some((arm) => arm[name] !== first[name]));
  const shared = names.filter((name) => !differing.includes(name));
  const others = otherShared(manifests);
  // A sweep's arms are named for what they set.
  const rows = summary.arms.map(({ settings }, arm) => [
    html`<b>${labels[arm]}</b>`,
    ...(summary.axes ? [] : [codes(assignments(settings))]),
    ...differing.map((name) => described[arm][name]),
  ]);
  const headings = ["Arm", ...(summary.axes ? [] : ["It sets"]), ...differing].map((name) => `<${name}`);
  return {
    title: "Setup",
    body: [
      lead("All the arms share these."),
      facts(Object.fromEntries(shared.map((name) => [name, first[name]]))),
      note(others.length > 0 && html`They also share ${codes(others)}.`),
      headings.length > 1 && longTable(headings, rows),
    ],
  };
}
