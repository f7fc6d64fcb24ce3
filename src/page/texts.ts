import type { Key } from "../grading/oracle.ts";
import { filesOf } from "../store/folder.ts";
import { laterLines, typeOf } from "../store/ledger.ts";
import { entryIn, logLines } from "../store/log-file.ts";
import type { GradeEvent } from "../swarm/events.ts";
import type { TaskRow } from "../tasks/task.ts";
import type { QuestionText } from "./detail.ts";

/** Gives each question's text once. The task is in the order of the ledger, so it holds one row at a time. */
export interface Texts {
  /** A question that came after the run. */
  add(row: TaskRow): void;
  take(id: string): QuestionText | undefined;
  close(): void;
}

function lateKeys(ledger: string): Map<string, Key | undefined> {
  const keys = new Map<string, Key | undefined>();
  for (const line of laterLines(ledger)) {
    const grade = typeOf(line) === "grade" && entryIn<GradeEvent>(line, ledger);
    if (grade) keys.set(grade.question, grade.key);
  }
  return keys;
}

export function openTexts(dir: string): Texts {
  const { task, ledger } = filesOf(dir);
  const [lines, keys] = [logLines(task), lateKeys(ledger)];
  const waiting = new Map<string, TaskRow>();
  const add = (row: TaskRow): void => void waiting.set(row.id, row);
  return {
    add,
    take(id) {
      while (!waiting.has(id)) {
        const line = lines.next().value;
        if (!line) return undefined;
        add(entryIn<TaskRow>(line, task));
      }
      const { question, images, options, evidence, answer } = waiting.get(id) as TaskRow;
      waiting.delete(id);
      return { question, images, options, evidence, answer: keys.get(id)?.answer ?? answer };
    },
    close: () => void lines.return(undefined),
  };
}
