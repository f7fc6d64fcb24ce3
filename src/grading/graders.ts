import { sameValue } from "./math/equal.ts";
import { type MathValue, mathIn } from "./math/parse.ts";
import { mathInProse } from "./math/prose.ts";
import { tidy } from "./math/tidy.ts";
import { overlap, restates, wordsOf } from "./words.ts";

/** One answer to be marked. */
export interface Submission {
  /** The question's id. */
  id: string;
  question: string;
  answer: string;
  key: string;
  /** Other right answers. */
  aliases: readonly string[];
}

/** A program's own grader says whether an answer is right. */
export type Grader = (submission: Submission) => boolean | Promise<boolean>;

export interface Mark {
  isRight: boolean;
  /** The name of the grader that decided. */
  grader: string;
  /** It was marked wrong for want of better: it shares words with the key, or the judge gave no verdict. */
  isDoubtful?: boolean;
}

/** The run's grader, connected. `position` is the question's place in the run. */
export type Marker = (submission: Submission) => Mark | Promise<Mark>;

/** An answer, one of the right ones, and the question. */
type Comparison = Pick<Submission, "answer" | "key" | "question">;

function exact({ answer, key, question }: Comparison): boolean {
  const [given, right] = [answer, key].map(wordsOf);
  return given === right || restates(given, right, question);
}

/** `1,25` is a list of two, or else a decimal. `1,250` is neither. */
const DECIMAL_COMMA = /^([-$€]?0|[-$€]?\d+(?=,\d\d?(?!\d)|,\d{4})),(\d+\D*)$/;
/** What is sought, as in `a + b =` or `f(2) =`, or a choice's letter. With a number of its own, it is an equation. */
const LABEL = /^(?:(?:[^=<>,\d]|[_^(]\{?\d{1,4})+=|\([A-E]\))(?=[^=]+$)/;

/** A choice's letter has no case, nor has a name such as `B12`. */
const NAME = /^\(?[a-z\d/]+\)?$/i;

const nameOf = (text: string): string => text.replace(/^\((.*)\)$/, "$1").toLowerCase();
/** Without the spaces and braces that change nothing. */
const packed = (text: string): string => text.replaceAll(" ", "").replace(/\{(\\?[a-z]+|\d)\}/gi, "$1");

function readingsOf(text: string): MathValue[] {
  return [...new Set([text, text.replace(DECIMAL_COMMA, "$1.$2")])].flatMap((reading) => mathIn(reading) ?? []);
}

function byValue(comparison: Comparison, tolerance: number): boolean {
  const { answer, key } = comparison;
  const [given, right] = [answer, key].map(readingsOf);
  const isRight = (value?: MathValue): boolean => !!value && right.some((one) => sameValue(one, value, tolerance));
  if (given.some(isRight)) return true;
  const [first, second] = [answer, key].map(tidy);
  if (!key.includes("=") && LABEL.test(first) && isRight(mathIn(first.replace(LABEL, "")))) return true;
  if (given.length > 0 && right.length > 0) return NAME.test(second) && nameOf(first) === nameOf(second);
  if (isRight(mathInProse(answer))) return true;
  // Brackets and signs matter in a formula that could not be read, and `exact` would drop them.
  return packed(first) === packed(second) || (!/[\\^=]|\d ?[,;] ?-?\d.*[)\]]/.test(second) && exact(comparison));
}

/** The graders that make no call. */
const RULES = {
  exact,
  math: (comparison: Comparison): boolean => byValue(comparison, 0),
  number: byValue,
};

export const GRADER_NAMES = ["auto", ...Object.keys(RULES), "judge"];

const ONLY_IN_MATH = /[\\^=]|^[\d :]+$/;
const OFTEN_IN_MATH = /[\d+/π∞|<>]|\b[a-z](!| ?- ?[a-z]\b)|^\$.+\$$/i;

/** What `auto` chooses for a key. */
export function ruleFor(key: string): "exact" | "math" {
  const isNumberWord = /^[a-z]+$/i.test(key) && /^\d/.test(wordsOf(key));
  return ONLY_IN_MATH.test(key) || (OFTEN_IN_MATH.test(key) && mathIn(key)) || isNumberWord ? "math" : "exact";
}

/** Marks an answer with no call: by the rule of that name, or else as `auto` does. */
export function markByRule(
  { question, answer, key, aliases }: Submission,
  { grader, tolerance }: { grader: string; tolerance: number },
): Mark {
  const nameFor = (right: string): keyof typeof RULES =>
    Object.hasOwn(RULES, grader) ? (grader as keyof typeof RULES) : ruleFor(right);
  const keys = [key, ...aliases];
  const isRight = keys.some((right) => RULES[nameFor(right)]({ question, answer, key: right }, tolerance));
  const isDoubtful = !isRight && !mathIn(answer) && keys.some((right) => overlap(wordsOf(answer), wordsOf(right)));
  return { isRight, grader: nameFor(key), isDoubtful };
}
