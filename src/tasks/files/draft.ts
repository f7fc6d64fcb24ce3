import { type Given, letterIn } from "./answer-key.ts";
import { type separatorOf, unpacked } from "./cells.ts";
import type { Layout } from "./layout.ts";
import { keyOf, NAMES, OUTCOMES } from "./names.ts";
import { type Listing, listed, optionsIn, optionsInText, rightAmong, scored } from "./options.ts";
import { Broken, type Fields, isBlank, isFields, isTable, quoted, type Sheet, textOf } from "./sheet.ts";

/** A row whose fields are understood. What its answer means depends on the other rows, and is settled later. */
export interface Draft {
  at: number;
  id: string;
  question: string;
  listing?: Listing;
  given?: Given;
  topic?: string;
  evidence?: string[][];
  fields: Fields;
  layout: Layout;
}

/** One row, and what it takes from the file around it. */
export interface Source {
  sheet: Sheet;
  at: number;
  fields: Fields;
  layout: Layout;
  /** What divides the items of a typed list in this field. */
  separator(name: string): ReturnType<typeof separatorOf>;
}

const isNumber = (value: unknown): boolean => typeof value === "number" || typeof value === "bigint";

function factsIn(value: unknown): string[] | undefined {
  const facts = [value].flat().map((fact) => (typeof fact === "string" ? fact : textOf(fact)));
  return facts.includes(undefined) ? undefined : (facts as string[]).filter((fact) => !isBlank(fact));
}

function questionOf({ sheet, fields, layout }: Source): string | Broken {
  const question = textOf(fields[layout.question[0]]);
  if (question === undefined) return new Broken(`${quoted(layout.question[0])} is a list or an object, not text`);
  if (question === "" || (layout.context.length + layout.shared.length === 0 && !sheet.header)) return question;
  const context = layout.context.map((name) => factsIn(fields[name])?.join("\n"));
  const shared = factsIn(unpacked(fields[layout.shared[0]]));
  if (!shared || context.includes(undefined)) {
    return new Broken("its context is not text. Name the part to show with --set fields.context=NAME, or false");
  }
  // BIG-bench keeps the instructions for all of a task's questions in `task_prefix`.
  const parts = [
    textOf(sheet.header?.task_prefix),
    ...context,
    question,
    shared.map((fact) => `- ${fact.trim()}`).join("\n"),
  ];
  return parts.flatMap((part) => part?.trim() || []).join("\n\n");
}

/** The answer in a row. Hugging Face writes -1 for a label that is withheld. */
export function givenIn({ sheet, at, fields, layout }: Omit<Source, "separator">): Given | Broken | undefined {
  let [name] = layout.answer;
  // A set that mixes kinds of question, such as AGIEval, leaves one of its two answer fields null.
  if (name === "answer" && fields.answer === null && layout.unused.includes("label")) name = "label";
  if (name === undefined) return undefined;
  const values = [fields[name]].flat();
  if (values.length > 1) return new Broken(`it has ${values.length} answers, and a question takes one`);
  const text = textOf(values[0]);
  if (text === undefined) return new Broken(`${quoted(name)} is an object, not an answer`);
  const field = keyOf(name);
  if (text === "" || (text === "-1" && field === "label")) return undefined;
  const isNative =
    field === "answer" &&
    isNumber(values[0]) &&
    layout.options.every((other) => keyOf(other) === "options" && Array.isArray(fields[other]));
  const isOutcome = OUTCOMES.includes(field) && /^[01](\.0+)?$/.test(text);
  const format = isNative ? "from0" : isOutcome ? "text" : undefined;
  return { text, format, convention: layout.convention, field, sheet, at };
}

function wrongOptions({ fields, layout }: Source): string[] | Broken {
  const isList =
    layout.wrong.length === 1 &&
    (NAMES.wrong.includes(keyOf(layout.wrong[0])) || Array.isArray(fields[layout.wrong[0]]));
  const listing = isList
    ? optionsIn(fields[layout.wrong[0]], () => /[;|\n]/)
    : listed(layout.wrong.map((name) => fields[name]));
  return listing instanceof Broken ? listing : listing.texts;
}

function listingOf(source: Source, question: string, given?: Given): Listing | Broken | undefined {
  const { fields, layout } = source;
  const { options, wrong, scores } = layout;
  const columns = options.map((name) => fields[name]);
  if (columns.length > 1) return listed(columns, layout.labels);
  if (options.length === 1) {
    const [list, marks] = [unpacked(columns[0]), unpacked(fields[scores[0]])];
    if (Array.isArray(list) && Array.isArray(marks) && marks.length > 0) return scored(list, marks);
    const isScored = isFields(list) && /(scores|targets)$/.test(keyOf(options[0])) && !list.choices;
    if (isScored) return scored(Object.keys(list), Object.values(list));
    return optionsIn(list, () => source.separator(options[0]));
  }
  if (wrong.length === 0) return undefined;
  const others = wrongOptions(source);
  if (others instanceof Broken) return others;
  return given ? rightAmong(given.text, others, question) : new Broken("it has wrong answers and no right one");
}

/** A list of lists, a list of single facts, or either by agent. A plain text may be a justification, and is left. */
function evidenceOf({ sheet, fields, layout }: Source): string[][] | Broken | undefined {
  if (layout.evidence.length === 0) return undefined;
  const values = layout.evidence.map((name) => (isTable(sheet) ? unpacked(fields[name]) : fields[name]));
  const value = values.length === 1 ? values[0] : values;
  const shares = (Array.isArray(value) ? value : isFields(value) ? Object.values(value) : []).map(factsIn);
  if (!shares.includes(undefined)) return shares.length > 0 ? (shares as string[][]) : undefined;
  return new Broken(
    "its evidence is not a list of facts for each agent. To ignore it, use --set fields.evidence=false",
  );
}

export function draftOf(source: Source): Draft | Broken {
  const { at, fields, layout } = source;
  let question = questionOf(source);
  if (question instanceof Broken) return question;
  if (question === "" && isBlank(fields.beliefs)) return new Broken("it has no question");

  const answer = givenIn(source);
  let listing = listingOf(source, question, answer instanceof Broken ? undefined : answer);
  if (listing instanceof Broken) return listing;
  if (listing?.texts.every((text) => text === "")) listing = undefined;
  const given = listing?.right === undefined ? answer : undefined;
  if (given instanceof Broken) return given;

  const inText = listing ? undefined : optionsInText(question);
  if (inText?.question) {
    const isNamed = given
      ? letterIn(given.text)?.rest === "" || inText.listing.texts.includes(given.text)
      : /\n *\(?A[).:] /.test(question);
    if (inText.isAnnounced || isNamed) {
      ({ question, listing } = inText);
      if (given) given.format = undefined;
    }
  }
  const evidence = evidenceOf(source);
  if (evidence instanceof Broken) return evidence;
  const [id, topic] = [textOf(fields[layout.id[0]]) ?? "", textOf(fields[layout.topic[0]])?.normalize() || undefined];
  return { at, id, question, listing, given, topic, evidence, fields, layout };
}
