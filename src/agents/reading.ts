import { parse as parseYaml } from "yaml";
import { sum } from "../base/numbers.ts";
import { normalize } from "../belief/belief.ts";

type Fields = Record<string, unknown>;

export interface Stated {
  probabilities: number[];
  /** The reply's whole object. */
  fields: Fields;
}

/** How far from 1, or from 100, probabilities may add up to if they leave an option out. */
const SLACK = 0.02;
const NUMBER = /^(\d+\.?\d*|\.\d+)(e-?\d+)? ?%?$/i;
const TOKENS = /"(?:[^"\\]|\\.)*"|[{}]/gs;

/** What a model said after it had finished thinking. One that never finished has said nothing. */
export function afterThinking(text: string): string {
  const said = text.split(/<\/(?:think|thinking|reasoning)>/i).at(-1) ?? "";
  return /^\s*<(think|thinking|reasoning)>/i.test(said) ? "" : said;
}

function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null;
}

function objectIn(text: string, parse: (text: string) => unknown): Fields | undefined {
  try {
    const value = parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** YAML reads JSON with single quotes, bare keys, trailing commas and percent signs too. */
function parseLoosely(text: string): unknown {
  return parseYaml(text.replace(/\s+/g, " "), { logLevel: "error" });
}

/** The outermost objects in some prose. Where one is never closed, the reply was cut off, and there is no result. */
function objectTexts(text: string): string[] | undefined {
  const opening = /\{\s*(["']|\w+\s*:)/g;
  const texts: string[] = [];
  for (let start = opening.exec(text); start; start = opening.exec(text)) {
    TOKENS.lastIndex = start.index + 1;
    for (let depth = 1; depth > 0; ) {
      const token = TOKENS.exec(text)?.[0];
      if (!token) return undefined;
      if (token === "{") depth++;
      if (token === "}") depth--;
    }
    texts.push(text.slice(start.index, TOKENS.lastIndex));
    opening.lastIndex = TOKENS.lastIndex;
  }
  return texts;
}

function labelIn(key: string): string {
  return key.toUpperCase().replace(/^\W*OPTION|[\W_]/g, "");
}

function numberOf(value: unknown): number {
  if (typeof value === "number") return value;
  if (typeof value !== "string" || !NUMBER.test(value.trim())) return Number.NaN;
  return Number.parseFloat(value) / (value.includes("%") ? 100 : 1);
}

/** The labels and values in an object: under `probabilities`, by label or in order, or else among its own keys. */
function entriesOf(fields: Fields, labels: readonly string[]): [string, unknown][] {
  const { probabilities } = fields;
  if (Array.isArray(probabilities)) {
    return probabilities.length === labels.length ? labels.map((label, place) => [label, probabilities[place]]) : [];
  }
  const entries = Object.entries(isObject(probabilities) ? probabilities : fields);
  const labelled = entries.map(([key, value]): [string, unknown] => [labelIn(key), value]);
  return isObject(probabilities) ? labelled : labelled.filter(([label]) => labels.includes(label));
}

function probabilitiesOf(entries: [string, unknown][], labels: readonly string[]): number[] | undefined {
  const stated = new Map(entries.map(([label, value]) => [label, numberOf(value)]));
  if (stated.size < entries.length) return undefined;
  // Mass on an option that was not offered means that the model has misread the question.
  if ([...stated].some(([label, value]) => value !== 0 && !labels.includes(label))) return undefined;
  const weights = labels.map((label) => stated.get(label) ?? 0);
  const total = sum(weights);
  if (!(total > 0 && total < Infinity) || weights.some((weight) => weight < 0)) return undefined;
  const isWhole = [1, 100].some((whole) => Math.abs(total / whole - 1) <= SLACK);
  return isWhole || labels.every((label) => stated.has(label)) ? normalize(weights) : undefined;
}

/** The last object that speaks of the options. Earlier ones are drafts. With none, lines such as `A: 70%` make one. */
function answerIn(text: string): Fields | undefined {
  const said = afterThinking(text);
  const texts = objectTexts(said);
  if (texts?.length === 0) {
    const lines = said
      .replaceAll("*", "")
      .matchAll(/^[- ]*((?:Option )?\(?[A-Z]{1,2}\)?) ?[:=] *([\d.]+ ?%?),? *\r?$/gm);
    return { probabilities: Object.fromEntries([...lines].map(([, label, value]) => [label, value])) };
  }
  const last = texts?.findLast((text) => /probabilities|abstain|\b[A-Z]["']?\s*:/i.test(text));
  return last === undefined ? undefined : (objectIn(last, JSON.parse) ?? objectIn(last, parseLoosely));
}

/** Reads stated probabilities through markdown, percentages and thinking. It never fills in what is not there. */
export function readStated(text: string, labels: readonly string[], mayAbstain = false): Stated | undefined {
  const fields = objectIn(text, JSON.parse) ?? answerIn(text);
  if (!fields) return undefined;
  const probabilities = probabilitiesOf(entriesOf(fields, labels), labels);
  if (probabilities) return { probabilities, fields };
  return mayAbstain && fields.abstain === true ? { probabilities: normalize(labels.map(() => 1)), fields } : undefined;
}

/** The place of the one label that a reply gives: alone, as in `(B)` or `B. Paris`, or after the word "answer". */
export function readChoice(text: string, labels: readonly string[]): number | undefined {
  const said = afterThinking(text)
    .replace(/[*_`"]/g, "")
    .trim();
  const named = [
    ...said.matchAll(/(?:[Aa]nswer|ANSWER)(?: is)?[\s:(]*(?:[Oo]ption )?([A-Z]{1,2})\b(?!\)? (?:or|and) )/g),
  ];
  const leading = [...said.matchAll(/^\(?([A-Z]{1,2})(?:[.):]|\s*$)/gm)];
  const label = named.at(-1)?.[1] ?? (leading.length === 1 ? leading[0][1] : said.toUpperCase());
  return labels.includes(label) ? labels.indexOf(label) : undefined;
}
