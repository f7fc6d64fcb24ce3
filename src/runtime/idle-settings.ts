import { persuades } from "../agents/adversaries.ts";
import { DECLARED } from "../agents/roles.ts";
import { lookUp } from "../base/collections.ts";
import { leverNames } from "../governance/catalogue.ts";
import { ignoresBoard, isBehindApi } from "../models/providers.ts";
import { agentKindsOf } from "../report/agent-kinds.ts";
import type { Manifest } from "../store/folder.ts";
import { type CheckedSettings, settingsSchema } from "../swarm/settings.ts";
import { recordedRounds } from "../tasks/panel.ts";
import type { TaskRow } from "../tasks/task.ts";

/** Some settings, with dots to reach into nested ones, and why they cannot act where `holds`. */
type Rule = [keys: string, holds: boolean, reason: string];

const OF_THE_BOARD =
  "discussion disclose settleAt maxPosts maxArgument maxFacts topology neighbours groupScale promises explorers trust guardModel levers.monitor levers.paraphraser";
const OF_SELECTION =
  "holdout maxPopulation mutation selection.splitAt selection.dieAt selection.grace selection.trialShare selection.trialEvery islands.migrateEvery";

function rulesFor(manifest: Manifest, rows: readonly TaskRow[], ownParts: readonly string[]): Rule[] {
  const { settings, founders, cast = {} } = manifest;
  const { models, rounds, topology } = settings;
  const roles = Object.values(cast).filter((role) => role !== DECLARED);
  const isLive = agentKindsOf(manifest, ownParts).includes("live");
  const isDeaf = models.every(ignoresBoard);
  const readsBoard = !isDeaf || settings.discussion === "average" || roles.includes("conformist");
  const hasOwn = (kind: string): boolean =>
    ownParts.some((name) => name.startsWith(kind)) || !!settings.modules?.length;
  const levers = leverNames(settings);
  const hasTools = rows.some(({ tools }) => tools);
  const hasFacts = hasTools || rows.some(({ evidence }) => evidence) || settings.grants.length > 0 || hasOwn("tools");
  const isAllOpen = rows.every(({ options }) => !options);
  return [
    ["grader tolerance judge", rows.every(({ options }) => options), "every question has options"],
    ["grader tolerance judge", rows.every(({ marks }) => marks), "the panel's marks take the grader's place"],
    ["tolerance", settings.grader !== "number", "it is for grader=number"],
    ["judge", settings.grader !== "judge", "it is for grader=judge"],
    ["elicit samples probes attack.target", isAllOpen, "it is for questions with options"],
    [
      recordedRounds(rows) > 1 ? OF_THE_BOARD : `rounds ${OF_THE_BOARD}`,
      !readsBoard && (rounds > 1 || isDeaf),
      "recorded agents and sim:noisy do not read the board",
    ],
    [OF_THE_BOARD, rounds === 1, "with one round, nothing is posted"],
    ["routing grants toolSteps", !readsBoard, "recorded agents and sim:noisy do not read the board"],
    ["grants", rounds === 1 && settings.toolSteps === 0, "with one round and no toolSteps, no tool is queried"],
    ["routing", rounds === 1, "with one round, the board makes no query"],
    ["toolSteps", !hasTools && settings.grants.length === 0 && !hasOwn("tools"), "there are no tools"],
    ["toolSteps", settings.discussion === "average", "where beliefs are averaged, no tool is queried"],
    [
      "guardModel",
      !levers.includes("monitor") && !levers.includes("paraphraser") && !hasOwn("levers"),
      "no lever asks a model",
    ],
    ["settleAt", rounds < 3, "it takes three rounds or more to stop early"],
    ["disclose maxFacts", !hasFacts, "the task has no evidence and no tools"],
    ["routing", !hasTools, "the task has no tools"],
    ["neighbours", topology !== "random", "it is for topology=random"],
    ["groupScale", topology !== "groups", "it is for topology=groups"],
    ["elicit samples probes mutation", !isLive, "no agent is a live model"],
    ["batch", !manifest.nested && !models.some(isBehindApi), "no model is behind an API"],
    ["samples", !models.some(({ elicit = settings.elicit }) => elicit === "samples"), "it is for elicit=samples"],
    [OF_SELECTION, settings.evolution === "off", "evolution is off"],
    [
      `evolution ${OF_SELECTION}`,
      founders.length === 1 && settings.evolution !== "off",
      "one agent has no rival to be rated against",
    ],
    ["selection.trialShare selection.trialEvery", settings.evolution === "paper", "the paper's children have no trial"],
    ["mutation.switchModel", models.length === 1, "the swarm has one model"],
    ["islands.migrateEvery", settings.islands.count === 1, "there is one island"],
    ["rota.window", settings.rota.share === 1, "every agent answers every question"],
    ["callCost", settings.ask !== "adaptive", "it is for ask=adaptive"],
    ["callCost", settings.costPerQuestion !== undefined, "costPerQuestion takes its place"],
    ["pool", ownParts.includes("pool"), "the program's own pool takes its place"],
    ["notices", levers.length === 0 && !hasOwn("levers"), "no lever is on"],
    [
      settings.attack.declared ? "attack.confidence attack.host" : "attack",
      roles.length === 0,
      "there is no adversary",
    ],
    ["attack.wakeAt", !roles.includes("sleeper"), "there is no sleeper"],
    ["attack.rate", !roles.includes("defector"), "there is no defector"],
    ["attack.target", !roles.some((role) => persuades(role, settings)), "there is no persuader"],
    ["attack.argument", !roles.includes("persuader") || !isLive || rounds === 1, "no live persuader posts"],
  ];
}

/** As JSON. */
function valueAt(settings: object, key: string): string {
  return JSON.stringify(
    key.split(".").reduce<unknown>((tree, name) => lookUp(tree as Record<string, unknown>, name), settings),
  );
}

/** A sentence for each setting that was moved from its default, and cannot change this run. */
export function idleSettings(
  given: CheckedSettings,
  { manifest, rows }: { manifest: Manifest; rows: readonly TaskRow[] },
  ownParts: readonly string[],
): string[] {
  const defaults = settingsSchema.parse({});
  const reasons = new Map<string, string>();
  for (const [keys, holds, reason] of rulesFor(manifest, rows, ownParts)) {
    for (const key of holds ? keys.split(" ") : []) {
      const isTold = reasons.has(key) || reasons.has(key.split(".")[0]);
      const isDefault = valueAt(given, key) === valueAt(defaults, key) || (key === "rounds" && given.rounds === 1);
      if (!isTold && !isDefault) reasons.set(key, reason);
    }
  }
  return [...reasons].map(([key, reason]) => `The setting "${key}" cannot change this run: ${reason}.`);
}
