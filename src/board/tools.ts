import PQueue from "p-queue";
import { z } from "zod";
import { lookUp } from "../base/collections.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { firstProblem } from "../base/schema.ts";
import { suggestion } from "../base/suggest.ts";
import type { Journal, ToolEntry } from "../models/journal.ts";
import type { Caller } from "../models/model.ts";
import type { ToolOffer } from "./board.ts";
import { excerpt, LONGEST } from "./excerpt.ts";
import { mcpTools } from "./mcp.ts";
import { type BoardSettings, type Grant, openGrant } from "./settings.ts";

export interface ToolContext {
  agent: string;
  /** The question's id. */
  question: string;
  /** Aborts at the grant's time limit, and when the run ends. */
  signal: AbortSignal;
}

/** A tool of your own. What `run` returns or throws goes to the caller alone. */
export interface Tool<Input = unknown, Result = unknown> {
  description: string;
  input: z.ZodType<Input>;
  run(input: Input, context: ToolContext): Result | Promise<Result>;
  /** What the board may be told, or undefined for nothing. By default, the start of the query and its result. */
  summarize?(result: Result, input: Input): string | undefined;
}

/** Gives `run` and `summarize` their types from the schema. */
export function defineTool<Input, Result>(tool: Tool<Input, Result>): Tool<Input, Result> {
  return tool;
}

/** A tool from either source. `call` throws where the tool fails. */
export interface Instrument extends Pick<ToolOffer, "name" | "description" | "schema"> {
  /** Whatever has to come before a call and does not count against its time. */
  ready?(): Promise<unknown>;
  call(input: unknown, context: ToolContext): Promise<{ result: unknown; vetted?: { summary?: string } }>;
}

export interface ToolResult {
  result?: string;
  summary?: string;
  error?: string;
}

/** A grant, with the tool that it opens. */
export interface GrantedTool {
  grant: Grant;
  offer: ToolOffer;
  call(input: unknown, caller: Caller): Promise<ToolResult>;
}

export interface ToolSources {
  tools?: Record<string, Tool>;
  /** The MCP servers that may be started, by their names in the settings. Only the user gives this, never a file. */
  allowMcp?: readonly string[];
}

const CALLS_AT_ONCE = 8;
const MOST_CHOICES = 64;

function libraryTool(name: string, tool: Tool): Instrument {
  const { $schema: _, ...schema } = z.toJSONSchema(tool.input, { io: "input", unrepresentable: "any" });
  return {
    name,
    description: tool.description,
    schema,
    async call(raw, context) {
      const { data: input, error } = await tool.input.safeParseAsync(raw);
      if (error) {
        const { path, message } = firstProblem(error.issues);
        throw new Error([...path.map(String), message].join(": "));
      }
      const result = await tool.run(input, context);
      return { result, vetted: tool.summarize && { summary: tool.summarize(result, input) } };
    },
  };
}

interface InputSchema {
  enum?: unknown[];
  properties?: Record<string, InputSchema>;
}

/** Every input that a schema takes, where there are few. */
function choicesOf({ enum: values, properties }: InputSchema): unknown[] | undefined {
  if (values || !properties) return values;
  let inputs: object[] = [{}];
  for (const [field, { enum: allowed }] of Object.entries(properties)) {
    if (!allowed || inputs.length * allowed.length > MOST_CHOICES) return undefined;
    inputs = inputs.flatMap((input) => allowed.map((value) => ({ ...input, [field]: value })));
  }
  return inputs;
}

/** The tool as the grant's holders are told of it: its schema is narrowed to the scope. */
function offerOf({ name, description, schema: whole }: Instrument, { scope = {} }: Grant): ToolOffer {
  const { properties = {} } = whole as InputSchema;
  const narrowed = Object.entries(scope).map(([field, allowed]) => {
    if (Object.hasOwn(properties, field)) return [field, { ...properties[field], enum: allowed }];
    throw new UserError(`The scope of ${name} names "${field}". ${suggestion(field, Object.keys(properties))}`);
  });
  const schema =
    narrowed.length > 0 ? { ...whole, properties: { ...properties, ...Object.fromEntries(narrowed) } } : whole;
  return { name, description: excerpt(description, LONGEST.description), schema, choices: choicesOf(schema) };
}

const textOf = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? "null"));

function summaryOf({ tool, publish }: Grant, input: unknown, answer: Awaited<ReturnType<Instrument["call"]>>) {
  if (publish === false) return undefined;
  if (publish === true && answer.vetted) return answer.vetted.summary;
  const fields = answer.result as Record<string, unknown> | undefined;
  const shown = publish === true ? fields : Object.fromEntries(publish.map((field) => [field, lookUp(fields, field)]));
  return `${tool} ${excerpt(textOf(input), LONGEST.summary / 4)} gave ${textOf(shown)}`;
}

/** A failure is a result too, unless the run itself is ending. */
async function attempt(tool: Instrument, grant: Grant, input: unknown, caller: Caller, run: AbortSignal) {
  run.throwIfAborted();
  await tool.ready?.();
  const limit = new AbortController();
  const end = (): void => limit.abort(run.reason);
  const timer = setTimeout(() => limit.abort(new Error(`no result within ${grant.timeoutMs} ms`)), grant.timeoutMs);
  run.addEventListener("abort", end);
  try {
    const { signal } = limit;
    const ended = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    const answer = await Promise.race([
      ended,
      tool.call(input, { agent: caller.agent, question: caller.question, signal }),
    ]);
    const summary = summaryOf(grant, input, answer);
    return {
      result: excerpt(textOf(answer.result), LONGEST.result),
      summary: summary && excerpt(summary, LONGEST.summary),
    };
  } catch (error) {
    run.throwIfAborted();
    return { error: excerpt(messageOf(error), LONGEST.summary) };
  } finally {
    clearTimeout(timer);
    run.removeEventListener("abort", end);
  }
}

/** Finds the tool behind each grant. Every call goes through the journal, so a replay calls none. */
export async function grantTools(
  settings: BoardSettings,
  { tools = {}, allowMcp = [] }: ToolSources,
  channels: { journal: Journal; signal: AbortSignal },
): Promise<GrantedTool[]> {
  const { journal, signal } = channels;
  const instruments = [
    ...Object.entries(tools).map(([name, tool]) => libraryTool(name, tool)),
    ...(await mcpTools(settings, allowMcp, channels)),
  ];
  const ungranted = Object.keys(tools).filter((name) => !settings.grants.some(({ tool }) => tool === name));
  const queue = new PQueue({ concurrency: CALLS_AT_ONCE });

  return [...settings.grants, ...ungranted.map(openGrant)].map((grant) => {
    const tool = instruments.find(({ name }) => name === grant.tool);
    if (!tool) {
      const known = instruments.map(({ name }) => name);
      const hint =
        known.length > 0 ? suggestion(grant.tool, known) : 'List its server under "mcp", or pass it in own.tools.';
      throw new UserError(`A grant names the unknown tool "${grant.tool}". ${hint}`);
    }
    const call: GrantedTool["call"] = async (input, caller) =>
      (await journal.once<ToolEntry>({ type: "tool", caller, tool: tool.name }, [input, grant.publish], () =>
        queue.add(() => attempt(tool, grant, input, caller, signal)),
      )) as ToolResult;
    return { grant, offer: offerOf(tool, grant), call };
  });
}
