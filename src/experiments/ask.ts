import { UserError } from "../base/errors.ts";
import type { Belief } from "../belief/belief.ts";
import { conformalLimit, conformalSet } from "../belief/conformal.ts";
import { conclude } from "../engine/conclude.ts";
import { deliberate } from "../engine/deliberate.ts";
import type { LedgerEvent } from "../engine/events.ts";
import { runAhead } from "../engine/schedule.ts";
import type { Settings, SwarmSettings } from "../engine/settings.ts";
import { modelSettings } from "../models/settings.ts";
import type { Spending } from "../report/spending.ts";
import { loadTask, type TaskSource } from "../tasks/load.ts";
import { selectRows } from "../tasks/selection.ts";
import { taskSettings } from "../tasks/settings.ts";
import { questionOf, type TaskRow } from "../tasks/task.ts";
import type { ExecuteOptions } from "./execute.ts";
import { withRecalled } from "./recall.ts";
import { trainedSwarm } from "./replay.ts";
import { type CallSettings, overridden } from "./resume.ts";
import { readSettings } from "./swarm-file.ts";

/** What a trained swarm makes of one new question. */
export interface Prediction {
  id: string;
  question?: string;
  /** For a free-answer question, the agents' proposals and "none of these". */
  options: readonly string[];
  belief: Belief;
  /** The conformal set: indices of options, the likeliest first. */
  set: number[];
  calls: number;
  /** No belief reached the pool, so the belief is uniform. */
  unanswered?: true;
}

export interface AskOptions extends Pick<ExecuteOptions, "own" | "signal" | "onWarning"> {
  /** How often a set should hold the right option, on questions like the run's. By default, 0.9. */
  coverage?: number;
  /** How calls are made, such as `budget`, and how the task is read, such as `limit`. */
  settings?: CallSettings & Pick<SwarmSettings, keyof typeof taskSettings>;
  /** Where replies are kept. By default, `asked` in the run folder. */
  out?: string;
  /** Gets each prediction as it is made, in order. */
  onPrediction?(prediction: Prediction): void;
}

export interface AskResult {
  predictions: Prediction[];
  coverage: number;
  /** How many of the run's graded questions the sets rest on. */
  calibrationQuestions: number;
  /** On these questions, earlier attempts at them included. */
  spending: Spending;
}

/** Splits the given settings into those for reading the task, and those that take the place of the run's own. */
function splitSettings(given: AskOptions["settings"] = {}) {
  const entries = Object.entries(given).filter(
    ([key, value]) => value !== undefined && !Object.hasOwn(taskSettings, key),
  );
  const [fixed] = entries.find(([key]) => !Object.hasOwn(modelSettings, key)) ?? [];
  if (fixed) throw new UserError(`"${fixed}" is part of the trained swarm. To change it, start a new run.`);
  return {
    reading: { ...readSettings(undefined, given), order: given.order ?? "file" },
    calling: Object.fromEntries(entries),
  };
}

/** Early beliefs say little about the trained swarm, so the sets rest on the run's later half, or this many. */
const ENOUGH_QUESTIONS = 200;

/** The swarm that a run trained, and its log-losses on the questions that calibrate its sets. */
async function restore(dir: string, { own, signal }: AskOptions) {
  const losses: number[] = [];
  let isTraining = true;
  function onEvent(event: LedgerEvent): void {
    if (event.type === "phase") isTraining = event.phase === "main";
    if (event.type === "grade" && isTraining) losses.push(event.logLoss);
  }
  const trained = await trainedSwarm(dir, { own, signal, onEvent });
  return { ...trained, losses: losses.slice(-Math.max(ENOUGH_QUESTIONS, Math.ceil(losses.length / 2))) };
}

function cautions(settings: Settings, rows: readonly TaskRow[], graded: number, coverage: number): string[] {
  const needed = Math.ceil(coverage / (1 - coverage) - 1e-9);
  const isBlind =
    settings.models.some(({ model }) => model === "sim:noisy") && rows.some((row) => row.answer === undefined);
  return [
    graded < needed &&
      `Every set holds every option: a coverage of ${coverage} takes ${needed} graded questions to rest on, not ${graded}.`,
    isBlind && "sim:noisy cannot read. On a question with no answer, its beliefs are noise.",
  ].filter((caution) => caution !== false);
}

/**
 * Has the swarm that a finished run trained answer new questions. It learns nothing from them, and the run's own
 * files stay as they are. Replies are journalled, so asking the same again, or after a stop, repeats no call.
 */
export async function ask(dir: string, task: TaskSource, options: AskOptions = {}): Promise<AskResult> {
  const { coverage = 0.9, onWarning, onPrediction } = options;
  if (!(coverage > 0 && coverage < 1))
    throw new UserError(`Give a coverage between 0 and 1, such as 0.9, not ${coverage}.`);
  const { reading, calling } = splitSettings(options.settings);
  const { manifest, rows: training, swarm: trained, losses } = await restore(dir, options);
  // With the run's own seed, a generator would make the very questions that the swarm learned from.
  const selection = { ...reading, seed: manifest.settings.seed + 1 };
  const { rows: all, skipped } = await loadTask(task, selection);
  const rows = selectRows(all, selection);
  const settings = { ...overridden(manifest.settings, calling), probes: 0 };
  for (const { place, reason } of skipped) onWarning?.(`Skipped ${place}: ${reason}`);
  for (const caution of cautions(settings, rows, losses.length, coverage)) onWarning?.(caution);

  const limit = conformalLimit(losses, coverage);
  const predictions: Prediction[] = [];
  const prepared = { manifest: { ...manifest, settings }, rows };
  const spending = await withRecalled(trained, prepared, dir, options, async (swarm, signal) => {
    const start = (row: TaskRow, place: number) => deliberate(swarm, questionOf(row), training.length + place);
    for await (const deliberation of runAhead(rows, settings.lag, start)) {
      signal.throwIfAborted();
      const { id, text, options } = deliberation.question;
      const { collective: belief, calls, unanswered } = conclude(swarm, deliberation).event;
      const set = conformalSet(belief, limit);
      const prediction = { id, question: text || undefined, options, belief, set, calls, unanswered };
      predictions.push(prediction);
      onPrediction?.(prediction);
    }
  });
  return { predictions, coverage, calibrationQuestions: losses.length, spending };
}
