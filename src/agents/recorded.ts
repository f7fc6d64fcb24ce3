import { lookUp } from "../base/collections.ts";
import type { TaskRow } from "../tasks/task.ts";
import type { Respondent } from "./respondent.ts";

/** The beliefs of a panel by question id, without its answers. */
export type Recordings = ReadonlyMap<string, TaskRow["beliefs"]>;

export function recordingsOf(rows: readonly TaskRow[]): Recordings {
  return new Map(rows.map((row) => [row.id, row.beliefs]));
}

/** Replays the beliefs that a panel holds under one name. Reading one counts as a call. */
export function recordedRespondent(recordings: Recordings, name: string): Respondent {
  return {
    respond(_agent, { question }) {
      const belief = lookUp(recordings.get(question.id), name);
      return belief ? { kind: "report", belief, calls: 1 } : { kind: "absent", calls: 0 };
    },
  };
}
