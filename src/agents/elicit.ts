import { hashOf } from "../base/hash.ts";
import { sum } from "../base/numbers.ts";
import { normalize } from "../belief/belief.ts";
import type { Reply, Request } from "../models/model.ts";
import { type ModelConfig, splitSpec } from "../models/settings.ts";
import type { Line } from "../models/switchboard.ts";
import { type Prompts, render } from "./prompts.ts";
import type { Receipt } from "./respondent.ts";
import type { AgentSettings } from "./settings.ts";

export type Method = Exclude<AgentSettings["elicit"], "auto">;

/** A choice to put to a model. `user` ends where the instructions on how to reply begin. */
export interface Inquiry extends Omit<Request, "format"> {
  labels: readonly string[];
  /** JSON Schemas of other things to ask for in the same reply, where the method has room for them. */
  fields?: Record<string, object>;
}

export type Elicited = Receipt &
  ({ probabilities: number[]; fields?: Record<string, unknown>; failure?: undefined } | { failure: string });

export interface Elicitor {
  method: Method;
  /** Whether replies carry the inquiry's other `fields`. */
  carriesFields: boolean;
  /** Gets a probability for each label. */
  elicit(inquiry: Inquiry): Promise<Elicited>;
}

export function receiptOf(replies: readonly Reply[]): Receipt {
  const said = replies.map(({ text, stop, labelProbabilities }) => [text, stop, labelProbabilities]);
  return { calls: replies.length, digest: hashOf(said).slice(0, 16) };
}

/** The form of object that both providers' structured output accepts. */
export function objectSchema(properties: Record<string, object>): Record<string, unknown> {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

function readStated(text: string, labels: readonly string[]) {
  try {
    const fields = JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
    const stated: number[] = labels.map((label) => fields.probabilities[label]);
    const isUsable = stated.every((value) => Number.isFinite(value) && value >= 0) && sum(stated) > 0;
    return isUsable ? { probabilities: normalize(stated), fields } : undefined;
  } catch {
    return undefined;
  }
}

async function stated(line: Line, prompts: Prompts, { labels, fields, ...request }: Inquiry): Promise<Elicited> {
  const probabilities = objectSchema(Object.fromEntries(labels.map((label) => [label, { type: "number" }])));
  const format = { kind: "json", schema: objectSchema({ ...fields, probabilities }) } as const;
  const values = { labels: labels.map((label, index) => ({ label, isFirst: index === 0 })) };
  const replies: Reply[] = [];
  for (const template of ["stated", "repair"]) {
    const user = `${request.user}\n\n${render(prompts, template, values)}`;
    const caller = template === "repair" ? { ...request.caller, purpose: "repair" } : request.caller;
    const reply = await line({ ...request, caller, user, format });
    replies.push(reply);
    if (reply.stop !== "end") return { ...receiptOf(replies), failure: reply.stop };
    const read = readStated(reply.text, labels);
    if (read) return { ...receiptOf(replies), ...read };
  }
  return { ...receiptOf(replies), failure: "unreadable" };
}

async function logprobs(line: Line, prompts: Prompts, { labels, fields: _, ...request }: Inquiry): Promise<Elicited> {
  const user = `${request.user}\n${render(prompts, "label", {})}`;
  const reply = await line({ ...request, user, format: { kind: "label", labels } });
  const receipt = receiptOf([reply]);
  if (reply.stop !== "end") return { ...receipt, failure: reply.stop };
  if (!reply.labelProbabilities || sum(reply.labelProbabilities) === 0) return { ...receipt, failure: "no logprobs" };
  return { ...receipt, probabilities: normalize(reply.labelProbabilities) };
}

export function createElicitor(line: Line, config: ModelConfig, settings: AgentSettings, prompts: Prompts): Elicitor {
  const automatic = splitSpec(config.model).provider === "local" ? "logprobs" : "stated";
  const method = settings.elicit === "auto" ? automatic : settings.elicit;
  const elicit = { stated, logprobs }[method];
  return { method, carriesFields: method === "stated", elicit: (inquiry) => elicit(line, prompts, inquiry) };
}
