import { basename, dirname, join, resolve } from "node:path";
import { entryOf } from "../../base/collections.ts";
import { UserError } from "../../base/errors.ts";
import type { ReadingSettings } from "../settings.ts";
import type { Task, TaskRow } from "../task.ts";
import { type Answers, answersIn, areByLine, checkJoin, readAnswers } from "./answer-file.ts";
import { partsOf, readSheet, statsOf, taskFilesIn } from "./containers.ts";
import { forecastQuestions, isForecastSet, isResolutionSet } from "./forecasts.ts";
import { idsByPlace, settleIds } from "./ids.ts";
import { PAGE_LENGTH } from "./image-references.ts";
import { checkRowCount } from "./limits.ts";
import { type RawFile, rawQuestionsOf, type TaskFile } from "./raw-questions.ts";
import type { ReadRow } from "./rows.ts";
import { imageReader, textDropper, withTexts } from "./second-pass.ts";
import { describeSkipped, type FileReading, settle } from "./settle.ts";
import { entryAt, listOfNames, quoted, type Sheet } from "./sheet.ts";

/** A task, with an account of how it was read. */
export interface ReadTask extends Task {
  rows: ReadRow[];
  files: FileReading[];
  /** What the user should know before paying for a run. */
  warnings: string[];
}

/** The files of a task. ForecastBench's resolutions are put aside as they are met. */
async function filesOf(
  source: string | readonly object[],
  { fields, answers }: ReadingSettings,
  resolutions: Sheet[],
): Promise<TaskFile[]> {
  async function* questionsIn(parts: AsyncIterable<Sheet> | Sheet[], folder?: string): AsyncGenerator<Sheet> {
    for await (const part of parts) {
      if (isResolutionSet(part)) resolutions.push(part);
      else yield { ...(isForecastSet(part) ? forecastQuestions(part) : part), folder };
    }
  }
  if (typeof source !== "string") {
    const entries = source.map((row, index) => entryAt(index + 1, row));
    return [{ parts: () => questionsIn([{ path: "The task", container: "rows", entries }]) }];
  }
  const stats = statsOf(source);
  if (stats?.isFile()) return [{ parts: () => questionsIn(partsOf(source, fields), dirname(source)) }];
  if (!stats?.isDirectory()) {
    // A pipe can be read only once.
    const sheet = await readSheet(source, fields);
    return [{ parts: () => questionsIn([sheet]) }];
  }
  const files = taskFilesIn(source).filter((file) => resolve(source, file) !== resolve(answers ?? ""));
  // BIG-bench calls every file task.json.
  const nameOf = (file: string): string => file.replace(/(^|\/)task\.json$|\.\w+$/, "") || basename(resolve(source));
  const uses = new Map<string, number>();
  for (const name of files.map(nameOf)) uses.set(name, (uses.get(name) ?? 0) + 1);
  return files.map((file) => ({
    name: uses.get(nameOf(file)) === 1 ? nameOf(file) : file,
    parts: () => questionsIn(partsOf(join(source, file), fields), source),
  }));
}

/** A file's name is the topic of rows that have none. A topic typed in two cases is spelt as it first was. */
function settleTopics(files: readonly RawFile[]): void {
  const spellings = new Map<string, string>();
  for (const { rawQuestions, name } of files) {
    for (const raw of rawQuestions) {
      const topic = raw.topic ?? name;
      if (topic) raw.topic = entryOf(spellings, topic.toLowerCase(), () => topic);
    }
  }
}

/** One answer too few would shift all that follow it. */
function joinByLine([file, ...others]: readonly RawFile[], answers: Answers, path: string): void {
  if (others.length > 0) throw new UserError(`${path} has no ids, so it can only be joined to a task of one file.`);
  const rows = file.rawQuestions.length + file.broken.length;
  if (rows !== answers.size) {
    throw new UserError(`${path} has ${answers.size} answers and no ids, and ${file.sheet.path} has ${rows} rows.`);
  }
  idsByPlace(file).forEach((id, index) => {
    const [raw, given] = [file.rawQuestions[index], answers.get(id)];
    raw.given = given && { ...given, convention: raw.layout.convention };
  });
}

/** Puts answers on their questions, in place of any that those had. Returns what the user should hear of it. */
function joinAnswers(files: readonly RawFile[], answers: Answers): string[] {
  const rawQuestions = files.flatMap((file) => file.rawQuestions);
  checkJoin(answers, rawQuestions);
  const ids = new Set(rawQuestions.map(({ id }) => id));
  const used = new Set(rawQuestions.map(({ id }) => answers.get(id)));
  const strays = [...answers].filter(([id, given]) => !ids.has(id) && !used.has(given));
  for (const raw of rawQuestions) raw.given = answers.get(raw.id) ?? raw.given;

  const warnings =
    strays.length > 0 ? [`Answers that match no question: ${strays.length}, such as ${quoted(strays[0][0])}.`] : [];
  if (answers.size === 0) warnings.push("The file of answers holds none yet.");
  for (const file of files.filter(({ sheet }) => isForecastSet(sheet))) {
    // Half of a set's dates lie years ahead, so a set with its resolutions means the questions that have resolved.
    const resolved = file.rawQuestions.filter(({ given }) => given);
    warnings.push(
      `${file.sheet.path}: left out ${file.rawQuestions.length - resolved.length} questions that have not resolved.`,
    );
    file.rawQuestions = resolved;
  }
  return warnings;
}

function warningsOf({ rows, skipped, files }: Omit<ReadTask, "warnings">, isAnswerHidden: boolean): string[] {
  const warnings = describeSkipped(skipped).map((sentence) => `Skipped ${sentence}`);
  const linking = rows.filter(
    ({ question = "" }) => question.length >= PAGE_LENGTH && /!\[[^[\]\n]{0,500}\]\(|<img\s/.test(question),
  );
  if (linking.length > 0) {
    warnings.push(
      `Long questions with a link to an image, which stays text: ${linking.length}, such as ${quoted(linking[0].id)}.`,
    );
  }
  const unused = [...new Set(files.flatMap(({ fields }) => fields.unused))];
  if (!isAnswerHidden && unused.length > 0 && rows.every(({ answer, marks }) => answer === undefined && !marks)) {
    warnings.push(
      `No answers were found, so nothing is graded. If one of ${listOfNames(unused)} holds them, use --set fields.answer=NAME.`,
    );
  }
  return warnings;
}

/**
 * Reads a task file or a folder of them, or checks rows that a program made. Where `wanted` says which rows will be
 * asked, others with long texts may be left out, and the task need not fit in memory.
 */
export async function readTask(
  source: string | readonly object[],
  settings: ReadingSettings = {},
  wanted?: (rows: readonly TaskRow[]) => readonly { id: string }[],
): Promise<ReadTask> {
  // With a file of answers, the field that the user named for them may be in that file alone.
  const isAnswerApart = settings.answers !== undefined && settings.fields?.answer;
  const named = { ...settings.fields, ...(isAnswerApart && { answer: false as const }) };
  const held = wanted ? textDropper() : undefined;
  const resolutions: Sheet[] = [];
  const files: RawFile[] = [];
  for (const taskFile of await filesOf(source, settings, resolutions)) {
    const file = await rawQuestionsOf(taskFile, named, held);
    if (file) files.push(file);
  }
  if (files.length === 0 && resolutions.length > 0) {
    throw new UserError(`${resolutions[0].path} holds answers. Give it to --answers, beside its set of questions.`);
  }
  settleIds(files);
  settleTopics(files);

  const answerSets = resolutions.map((sheet) => answersIn(sheet, settings));
  if (settings.answers !== undefined) {
    const answers = await readAnswers(settings.answers, settings);
    if (areByLine(answers) && files.length > 0) joinByLine(files, answers, settings.answers);
    else answerSets.push(answers);
  }
  const joinWarnings = answerSets.length > 0 ? joinAnswers(files, new Map(answerSets.flatMap((set) => [...set]))) : [];

  const settled = files.map((file) => settle(file, settings));
  const task = {
    rows: settled.flatMap(({ rows }) => rows),
    skipped: settled.flatMap(({ skipped }) => skipped),
    files: settled.map(({ reading }) => reading),
  };
  const path = typeof source === "string" ? source : "The task";
  if (task.rows.length === 0) throw new UserError(`${path} holds no questions.`);
  checkRowCount(path, task.rows.length);
  const rows = wanted ? await withTexts(task.rows, files, named, wanted) : task.rows;
  const warnings = [...joinWarnings, ...warningsOf({ ...task, rows }, named.answer === false)];
  const result: ReadTask = { ...task, rows, warnings };
  if (rows.some(({ images }) => images)) result.readImages = imageReader(files, named);
  return result;
}
