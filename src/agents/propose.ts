import type { Request } from "../models/model.ts";
import type { Line } from "../models/switchboard.ts";
import { receiptOf } from "./elicit.ts";
import { type Prompts, render } from "./prompts.ts";
import type { Proposal } from "./respondent.ts";

/** Asks a model for its own answer to a question that has no options. */
export async function propose(line: Line, prompts: Prompts, request: Omit<Request, "format">): Promise<Proposal> {
  const user = `${request.user}\n\n${render(prompts, "propose", {})}`;
  const reply = await line({ ...request, user, format: { kind: "text" } });
  const receipt = receiptOf([reply]);
  if (reply.stop !== "end") return { ...receipt, failure: reply.stop };
  const answer = [...reply.text.matchAll(/answer:(.+)/gi)].at(-1)?.[1].trim();
  return answer ? { ...receipt, answer } : { ...receipt, failure: "unreadable" };
}
