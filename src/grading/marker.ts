import { lookUp } from "../base/collections.ts";
import { messageOf, RunStopped, UserError } from "../base/errors.ts";
import type { Journal } from "../base/journal.ts";
import { suggestion } from "../base/suggest.ts";
import { type ConnectedModel, FRONT_OF_QUEUE } from "../models/model.ts";
import { modelName } from "../models/providers.ts";
import type { ModelConfig } from "../models/settings.ts";
import { afterThinking } from "./final-answer.ts";
import { GRADER_NAMES, type Grader, type Marker, markByRule, type Submission } from "./graders.ts";
import type { GradingSettings } from "./settings.ts";

export interface MarkerParts {
  journal: Journal;
  graders?: Record<string, Grader>;
  isLive(config: ModelConfig): boolean;
  open(config: ModelConfig): Promise<ConnectedModel>;
  /** The judge's prompt. */
  promptFor(submission: Submission): { system: string; user: string };
}

type Settings = GradingSettings & { models: readonly ModelConfig[] };

/** The model that the setting `judge` names, if it has a part in the run. */
export function namedJudge({ grader, judge, models }: Settings): ModelConfig | undefined {
  if (grader !== "judge" || judge === undefined) return undefined;
  return models.find((config) => modelName(config) === judge) ?? { model: judge };
}

/** A verdict is a line of its own, so that an answer which the judge quotes cannot pass for one. */
function verdictIn(reply: string): boolean | undefined {
  const lines = [
    ...afterThinking(reply).matchAll(
      /^[*#\s]{0,8}(?:verdict[*: ]{1,6})?(right|wrong|correct|incorrect)[*. ]{0,4}\r?$/gim,
    ),
  ];
  const word = lines.at(-1)?.[1].toLowerCase();
  return word === undefined ? undefined : word === "right" || word === "correct";
}

/** The judge is asked only about answers that `auto` would mark wrong. */
function judgeMarker(model: ConnectedModel, settings: Settings, { promptFor }: MarkerParts): Marker {
  return async (submission) => {
    if (markByRule(submission, settings).isRight) return { isRight: true, grader: "judge" };
    const reply = await model({
      ...promptFor(submission),
      caller: { agent: "judge", question: submission.id, round: 0, purpose: "grading" },
      // The run waits for each grade.
      position: FRONT_OF_QUEUE,
      format: { kind: "text" },
      flawOf: ({ text }) => (verdictIn(text) === undefined ? "unreadable" : undefined),
    });
    const verdict = reply.stop === "end" ? verdictIn(reply.text) : undefined;
    return { isRight: verdict === true, grader: "judge", isDoubtful: verdict === undefined };
  };
}

/** Its marks are journalled, so that neither a resume nor a verification runs it again. */
function ownMarker(name: string, grader: Grader, journal: Journal): Marker {
  async function run(submission: Submission): Promise<boolean> {
    const place = `The grader "${name}", on question ${submission.id},`;
    const isRight = await (async () => grader(submission))().catch((cause) => {
      throw new RunStopped(`${place} failed: ${messageOf(cause)}`, { cause });
    });
    if (typeof isRight !== "boolean")
      throw new UserError(`${place} gave ${JSON.stringify(isRight)}. Give true or false.`);
    return isRight;
  }
  return async (submission) => {
    const caller = { agent: "grader", question: submission.id, round: 0, purpose: "grading" };
    const result = await journal.once({ type: "tool", caller, tool: name }, submission, () => run(submission));
    return { isRight: result === true, grader: name };
  };
}

/** Connects the grader that the settings name. It makes no call. */
export async function connectMarker(settings: Settings, parts: MarkerParts): Promise<Marker> {
  const { grader } = settings;
  const names = Object.keys(parts.graders ?? {});
  const taken = names.find((name) => GRADER_NAMES.includes(name));
  if (taken) throw new UserError(`"${taken}" is a built-in grader. Give your own another name.`);
  const own = lookUp(parts.graders, grader);
  if (own) return ownMarker(grader, own, parts.journal);
  if (!GRADER_NAMES.includes(grader)) {
    throw new UserError(`Unknown grader "${grader}". ${suggestion(grader, [...GRADER_NAMES, ...names])}`);
  }
  if (grader !== "judge") return (submission) => markByRule(submission, settings);
  const judge = namedJudge(settings) ?? settings.models.find(parts.isLive);
  if (!judge) throw new UserError("grader=judge needs a live model. Name one with --set judge=PROVIDER:ID.");
  return judgeMarker(await parts.open(judge), settings, parts);
}
