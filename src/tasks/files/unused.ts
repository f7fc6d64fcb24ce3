import { UserError } from "../../base/errors.ts";
import { sum } from "../../base/numbers.ts";
import type { FieldNames } from "../settings.ts";
import { isMedia } from "./images.ts";
import type { Source } from "./layout.ts";
import { isSubjectMatter, mayBeNeeded } from "./names.ts";
import type { RawQuestion } from "./raw-question.ts";
import { isFields, listOfNames } from "./sheet.ts";

// A field that is not read may be a passage, without which every answer is a guess. It may also give the answer away.
// So where most rows have a long one that is not known by its name, the user decides.

/** About a sentence and a half. */
const LONG = 120;

/** How much running text a value holds that the question does not. Addresses, ids and tags have none. */
function proseIn(value: unknown, question: string): number {
  if (Array.isArray(value)) return sum(value.map((item) => proseIn(item, question)));
  if (isFields(value)) {
    return sum(Object.keys(value).map((name) => (mayBeNeeded(name) ? proseIn(value[name], question) : 0)));
  }
  if (typeof value !== "string" || value.length < 12) return 0;
  // Scripts without spaces say more in fewer characters.
  const weight = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]{4}/u.test(value) ? 3 : /(\s\S+){3}/.test(value) ? 1 : 0;
  return weight === 0 || question.includes(value.trim()) ? 0 : weight * value.length;
}

export interface LeftOut {
  name: string;
  role: "context" | "images";
}

/** The long texts and the images in a row that its question leaves out. Naming the fields of a part settles it. */
export function leftOutOf(
  { fields, layout }: Source,
  { question, evidence }: RawQuestion,
  named: FieldNames,
): LeftOut[] {
  // Evidence in plain text is dealt to nobody.
  const unread = evidence || named.evidence ? layout.unknown : layout.unknown.concat(layout.evidence);
  function isNeeded(name: string): boolean {
    const value = fields[name];
    // A table has no prose, and a puzzle may have little.
    const mayBeShort = layout.context.length === 0 && isSubjectMatter(name);
    if (mayBeShort && (isFields(value) || (Array.isArray(value) && value.length > 1))) return true;
    return proseIn(value, question) >= (mayBeShort ? 1 : LONG);
  }
  const leftOut = unread.flatMap((name): LeftOut[] => {
    const role = isMedia(fields[name]) ? "images" : "context";
    return named[role] === undefined && (role === "images" || isNeeded(name)) ? [{ name, role }] : [];
  });
  const { metadata } = fields;
  if (named.context !== undefined || layout.context.length > 0 || !isFields(metadata)) return leftOut;
  // Inspect's samples keep here what a prompt's template adds to the question.
  const passages = Object.keys(metadata).filter(
    (name) => isSubjectMatter(name) && proseIn(metadata[name], question) >= LONG,
  );
  return leftOut.concat(passages.map((name) => ({ name: `metadata.${name}`, role: "context" })));
}

export function leftOutError(
  path: string,
  leftOut: readonly LeftOut[],
  used: Record<LeftOut["role"], string[]>,
): UserError {
  const [{ role }] = leftOut;
  const names = leftOut.filter((field) => field.role === role).map(({ name }) => name);
  const setting = (list: string[]): string =>
    `--set "fields.${role}=${list.length > 1 ? `[${list.join(", ")}]` : (list[0] ?? false)}"`;
  return new UserError(
    `${path}: ${role === "images" ? "rows have an image or a recording" : "most rows have long text"} in ${listOfNames(names)}, which no agent would see. Use one of:\n` +
      `  ${setting([...used[role], ...names])}  to show it with the question\n` +
      `  ${setting(used[role])}  to ignore it`,
  );
}
