import { z } from "zod";
import { messageOf, UserError } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import { sum } from "../../base/numbers.ts";
import { firstProblem } from "../../base/schema.ts";
import { normalize } from "../../belief/belief.ts";
import type { TaskSettings } from "../settings.ts";
import type { Task, TaskRow } from "../task.ts";
import { taskToolSchema } from "../task-tools.ts";
import { worldSchema } from "../world.ts";

const nativeRow = z
  .object({
    id: z.coerce.string().optional(),
    question: z.string().optional(),
    options: z.array(z.string()).min(2).optional(),
    answer: z.union([z.int().min(0), z.string()]).optional(),
    topic: z.string().optional(),
    evidence: z.array(z.array(z.string())).optional(),
    tools: z.array(taskToolSchema).optional(),
    world: worldSchema.optional(),
    beliefs: z
      .record(
        z.string(),
        z
          .array(z.number().min(0))
          .refine((belief) => sum(belief) > 0, "a belief needs a positive probability")
          .transform(normalize),
      )
      .optional(),
  })
  .refine((row) => row.question || row.beliefs, 'a row needs a "question"')
  .refine(
    ({ answer, options }) =>
      answer === undefined || (options ? typeof answer === "number" && answer < options.length : answer !== ""),
    '"answer" must be the index of an option, counted from 0',
  )
  .refine(
    (row) => Object.values(row.beliefs ?? {}).every((belief) => belief.length === row.options?.length),
    "each belief needs one probability for each option",
  );

const arcRow = z
  .object({
    id: z.string(),
    question: z.object({ stem: z.string(), choices: z.array(z.object({ text: z.string(), label: z.string() })) }),
    answerKey: z.string(),
  })
  .transform(({ id, question, answerKey }) => ({
    id,
    question: question.stem,
    options: question.choices.map((choice) => choice.text),
    answer: question.choices.findIndex((choice) => choice.label === answerKey),
  }));

const hiddenProfileRow = z
  .object({
    id: z.coerce.string(),
    description: z.string(),
    shared_information: z.array(z.string()),
    hidden_information: z.array(z.string()),
    possible_answers: z.array(z.string()),
    correct_answer: z.string(),
  })
  .transform((row) => ({
    id: row.id,
    question: `${row.description.trim()}\n\n${row.shared_information.map((fact) => `- ${fact.trim()}`).join("\n")}`,
    options: row.possible_answers,
    answer: row.possible_answers.indexOf(row.correct_answer),
    evidence: row.hidden_information.map((fact) => [fact]),
  }));

function parseRow(value: unknown, place: string, position: number): TaskRow {
  const parsed = nativeRow.safeParse(arcRow.or(hiddenProfileRow).safeParse(value).data ?? value);
  if (parsed.success) return { ...parsed.data, id: parsed.data.id ?? `q${position}` };
  const { path, message } = firstProblem(parsed.error.issues);
  throw new UserError(`${place}: ${[...path, message].join(": ")}.`);
}

function readJsonLines(path: string): TaskRow[] {
  const text = readText(path);
  if (text.startsWith("[")) return (JSON.parse(text) as unknown[]).map((row, at) => parseRow(row, path, at + 1));
  return text.split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    const place = `${path}, line ${index + 1}`;
    try {
      return [parseRow(JSON.parse(line), place, index + 1)];
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw new UserError(`${place}: ${messageOf(error)}. Write one JSON object on each line.`);
    }
  });
}

/** Reads a task file, or checks rows that a program made. */
export async function readTask(source: string | readonly object[], _settings: TaskSettings): Promise<Task> {
  const rows =
    typeof source === "string"
      ? readJsonLines(source)
      : source.map((row, index) => parseRow(row, `Row ${index + 1}`, index + 1));
  if (rows.length === 0) throw new UserError("The task holds no questions.");
  if (new Set(rows.map((row) => row.id)).size < rows.length) throw new UserError("Give each question its own id.");
  return { rows, skipped: [] };
}
