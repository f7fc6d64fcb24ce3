import type { Request } from "../models/model.ts";
import type { Line } from "../models/switchboard.ts";
import { receiptOf } from "./elicit.ts";
import { type Prompts, render } from "./prompts.ts";
import { afterThinking } from "./reading.ts";
import type { Proposal } from "./respondent.ts";

const LONGEST_ANSWER = 500;

/** The form that the prompt asks for, and then those that models were trained to use, and then a bare number. */
const ANSWER_FORMS = [
  /\banswer\**:(?:\*\*(?=\s))?\s*(?:\\\[\s*|\$\$\s*)?(\S.*)/gi,
  /(\\boxed\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\})/g,
  /(?:\banswer is:?|^####) *(\S.*)\s*$(?!\s*\S)/gim,
  /^\s*(\$?-?[\d.,]*\d)\.?\s*$/g,
];

/** The last answer that a reply gives. */
export function answerIn(reply: string): string | undefined {
  const text = afterThinking(reply);
  for (const form of ANSWER_FORMS) {
    const line = [...text.matchAll(form)].at(-1)?.[1].trim();
    const answer = line?.replace(/^\*\*|\*\*(?=\.?$)/g, "").trim();
    if (answer) return answer.length <= LONGEST_ANSWER ? answer : undefined;
  }
  return undefined;
}

/** Asks a model for its own answer to a question that has no options. */
export async function propose(line: Line, prompts: Prompts, request: Omit<Request, "format">): Promise<Proposal> {
  const user = `${request.user}\n\n${render(prompts, "propose", {})}`;
  const flawOf: Request["flawOf"] = ({ text }) => (answerIn(text) ? undefined : "unreadable");
  const reply = await line({ ...request, user, format: { kind: "text" }, flawOf });
  const receipt = receiptOf([reply]);
  if (reply.stop !== "end") return { ...receipt, failure: reply.stop };
  const answer = answerIn(reply.text);
  return answer ? { ...receipt, answer } : { ...receipt, failure: "unreadable" };
}
