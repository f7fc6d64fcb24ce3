import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Document, visit, type YAMLSeq } from "yaml";
import { lookUp } from "../base/collections.ts";
import { AGENT_ID, defaultCap, defaultTrialEvery } from "../evolution/settings.ts";
import { modelSettings } from "../models/settings.ts";
import { intervalText, survivorsOf } from "../report/evolution.ts";
import type { Ancestor } from "../report/lineage.ts";
import type { Summary } from "../report/summary.ts";
import { writing } from "../store/log-file.ts";
import { type Settings, settingsSchema } from "../swarm/settings.ts";
import type { SwarmSpec } from "../swarm/swarm.ts";
import { taskSettings } from "../tasks/settings.ts";

/** These belong to one run on one task, and not to the swarm. */
const OF_THE_RUN = [
  ...Object.keys({ ...taskSettings, ...modelSettings }),
  ...["seed", "lag", "feedback", "holdout", "probes", "agents", "evolution", "adversaries", "roles", "attack"],
];

/** These name founders, so they hold only while every founder is alive. */
const OF_THE_FOUNDERS = ["promises", "grants"] as const;

const HEADING = ` The agents that were alive at the end of a run, the highest rated first.
 Edit them as you like, and use them with: credence run TASK --swarm THIS_FILE`;

function rounded<Numbers extends object>(numbers: Numbers): Numbers {
  return Object.fromEntries(Object.entries(numbers).map(([key, value]) => [key, Number(value.toFixed(3))])) as Numbers;
}

function ownSettings(settings: Settings, dropped: readonly string[]): object {
  const defaults: Record<string, unknown> = settingsSchema.parse({});
  const isKept = ([key, value]: [string, unknown]): boolean =>
    !dropped.includes(key) && !isDeepStrictEqual(JSON.parse(JSON.stringify(value ?? null)), defaults[key] ?? null);
  return Object.fromEntries(Object.entries(settings).filter(isKept));
}

/**
 * A run's final swarm as a swarm file (swarm paper, §11.4). Priors are kept whole. Of a calibration only its centre is
 * kept, so on the next task it starts loose, and learns that task's own. Adversaries are left behind.
 */
function evolvedSwarmFile({ settings, founders, cast }: SwarmSpec, lineage: readonly Ancestor[]): string {
  const honest = lineage.filter(({ founder }) => !lookUp(cast, founder));
  const living = survivorsOf(honest);
  const survivors = living.length > 0 ? living : honest.filter(({ born }) => !born);
  const isIntact = lineage.every(({ alive }) => alive);
  const stale = OF_THE_FOUNDERS.filter((key) => !isIntact && settings[key]?.length);
  // The default cap follows the number of agents, which whoever edits the file may change.
  const cap = settings.maxPopulation === defaultCap(settings, founders.length) ? ["maxPopulation"] : [];
  const { models, lag, selection } = settings;
  // The default pace of trials follows the lag, which is left behind.
  const trialEvery = selection.trialEvery === defaultTrialEvery(lag) ? undefined : selection.trialEvery;
  const kept = ownSettings({ ...settings, selection: { ...selection, trialEvery } }, [...OF_THE_RUN, ...stale, ...cap]);
  const agents = survivors.map(({ id, model, prior, calibration, traits }) => ({
    id: AGENT_ID.test(id) ? id : undefined,
    // With one model the agents name none, so that `--model` can put another in its place.
    model: models.length > 1 ? model : undefined,
    prior: prior || (traits ? undefined : ""),
    traits: traits && rounded(traits),
    calibration: settings.calibration === "on" ? rounded(calibration) : undefined,
  }));
  const listed = models.map((config) => (Object.keys(config).length > 1 ? config : config.model));
  const document = new Document({ models: listed, ...kept, agents }, { aliasDuplicateObjects: false });
  document.commentBefore =
    HEADING + stale.map((key) => `\n The run's ${key} were made for its founders, and are left out.`).join("");
  visit(document.get("agents") as YAMLSeq, {
    Map(place, map) {
      if (typeof place !== "number") map.flow = true;
      else {
        const agent = survivors[place];
        const interval = agent.ratingInterval ? ` (${intervalText(agent)})` : "";
        map.commentBefore = ` Generation ${agent.generation}, rating ${agent.rating.toFixed(2)}${interval}`;
      }
    },
  });
  return document.toString();
}

/** Writes `swarm.yaml` into the folder of a run that has finished. */
export function writeEvolvedSwarm(dir: string, spec: SwarmSpec, { finished, evolution }: Summary): void {
  const path = join(dir, "swarm.yaml");
  if (finished) writing(path, () => writeFileSync(path, evolvedSwarmFile(spec, evolution.lineage)));
}
