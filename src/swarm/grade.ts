import { maxBy } from "../base/collections.ts";
import { predictionOf } from "../belief/open.ts";
import { logLoss } from "../belief/scores.ts";
import type { Mark, Marker, Submission } from "../grading/graders.ts";
import { type Key, marksByAnswer } from "../grading/oracle.ts";
import { type BeliefEvent, candidatesOf, type Grade } from "./events.ts";
import type { Answered } from "./swarm.ts";

/** For each candidate, the mark that a panel holds, or else what a grader needs. With neither, it is wrong. */
export function submissionsOf(event: BeliefEvent, question: string, key: Key): (Mark | Submission)[] {
  const marks = marksByAnswer(key);
  return (candidatesOf(event) ?? []).map((answer) => {
    const isRight = marks.get(answer);
    if (isRight !== undefined || key.answer === undefined) return { isRight: isRight ?? false, grader: "marks" };
    return { id: event.question, question, answer, key: String(key.answer), aliases: key.aliases ?? [] };
  });
}

/** The grade of an open question whose candidates have these marks. */
export function gradeFromMarks({ collective }: BeliefEvent, marks: readonly Mark[]): Grade {
  const right = marks.flatMap(({ isRight }, place) => (isRight ? place : []));
  const answer = maxBy(right, (place) => collective[place]) ?? marks.length;
  const { grader, isDoubtful } = marks[predictionOf(collective) ?? 0] ?? {};
  return { answer, right, logLoss: logLoss(collective, right), grader, doubtful: isDoubtful || undefined };
}

/** Grades a belief that is on the ledger against its key, however much later that comes. */
export async function gradeBelief({ event, question }: Answered, key: Key, marker: Marker): Promise<Grade> {
  if (!candidatesOf(event))
    return { answer: Number(key.answer), logLoss: logLoss(event.collective, Number(key.answer)) };
  const marks = submissionsOf(event, question.text, key).map((item) => ("isRight" in item ? item : marker(item)));
  return gradeFromMarks(event, await Promise.all(marks));
}
