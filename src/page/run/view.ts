import { lookUp } from "../../base/collections.ts";
import type { AgentKind } from "../../report/agent-kinds.ts";
import type { Summary } from "../../report/summary.ts";
import type { Manifest } from "../../store/folder.ts";
import type { AgentTally } from "../agent-tallies.ts";
import type { Archive } from "../archive.ts";
import type { Traces } from "../traces.ts";

/** All that the page of a run is made from. */
export interface RunView {
  manifest: Manifest;
  summary: Summary;
  kinds: readonly AgentKind[];
  hasText: boolean;
  hasLateAnswers: boolean;
  traces: Traces;
  tallies: Map<string, AgentTally>;
  archive: Archive;
}

/** The role of each adversary, by its id. A child has its founder's. */
export function rolesOf({ manifest, summary }: RunView): Map<string, string> {
  return new Map(
    summary.evolution.lineage.flatMap(({ id, founder }) => {
      const role = lookUp(manifest.cast, founder);
      return role ? [[id, role]] : [];
    }),
  );
}

/** What a belief is taken to choose. On an open question that is never "something else", however likely. */
export function choiceWord({ freeAnswer }: Summary): string {
  return freeAnswer > 0 ? "likeliest answer" : "top option";
}
