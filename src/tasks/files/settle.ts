import { distance } from "fastest-levenshtein";
import { entryOf } from "../../base/collections.ts";
import { UserError } from "../../base/errors.ts";
import { type ReadingSettings, taskSettings } from "../settings.ts";
import type { SkippedRow } from "../task.ts";
import { type AnswerFormat, answerKeyOf, type Claim } from "./answer-key.ts";
import type { Draft } from "./draft.ts";
import type { Drafted } from "./drafts.ts";
import { keyOf } from "./names.ts";
import { freeAnswerIn, lackOfOptions, numberChecker, supplyOptions } from "./optionless.ts";
import { type ReadRow, rowOf } from "./rows.ts";
import { Broken, placeOf, quoted, type Sheet } from "./sheet.ts";

/** How one file was read. */
export interface FileReading {
  path: string;
  /** Its name in a folder. */
  name?: string;
  container: Sheet["container"];
  questions: number;
  /** The fields that played each part, and those that were left unused. */
  fields: Drafted["fields"];
  /** How answers named their options. Absent where none had to. */
  answerFormat?: AnswerFormat;
}

const SHOWN = 5;

/** A sentence for each of the first few. */
export function describeSkipped(skipped: readonly SkippedRow[]): string[] {
  const sentences = skipped.slice(0, SHOWN).map(({ place, reason }) => `${place}: ${reason}.`);
  return skipped.length > SHOWN ? [...sentences, `${skipped.length - SHOWN} more broken rows.`] : sentences;
}

function misspeltAnswer({ layout }: Draft): Broken | undefined {
  const name = layout.answer.length === 0 && layout.unused.find((other) => distance(keyOf(other), "answer") <= 2);
  return name
    ? new Broken(`it has the field ${quoted(name)}, and no "answer". Rename it, or use --set fields.answer`)
    : undefined;
}

/** Turns a file's drafts into rows, now that all its answers can be seen together. */
export function settle(
  file: Drafted,
  settings: ReadingSettings,
): { rows: ReadRow[]; skipped: SkippedRow[]; reading: FileReading } {
  const { sheet, drafts, fields } = file;
  supplyOptions(file, settings);
  const claimsByFile = new Map<unknown, Claim[]>();
  for (const { given, listing } of drafts) {
    if (given && listing) entryOf(claimsByFile, given.sheet, () => []).push({ given, listing });
  }
  const keys = new Map([...claimsByFile].map(([from, claims]) => [from, answerKeyOf(claims, settings.answerFormat)]));
  const answerFormat = [...keys.values()][0]?.format;
  const isMostlyChoices = drafts.filter(({ listing }) => listing).length > drafts.length / 2;

  const unclearNumber = settings.answerFormat === "text" ? undefined : numberChecker(file);

  function freeAnswerOf(draft: Draft): string | Broken | undefined {
    const fault = isMostlyChoices ? lackOfOptions(draft, file, answerFormat) : unclearNumber?.(draft);
    return fault ?? (draft.given && freeAnswerIn(draft.given));
  }

  function rightAnswerOf(draft: Draft): string | Broken | undefined {
    const { given, listing } = draft;
    if (!listing) return freeAnswerOf(draft);
    if (given) return keys.get(given.sheet)?.optionOf({ given, listing });
    if (listing.right !== undefined) return listing.texts[listing.right];
    return settings.fields?.answer === false ? undefined : misspeltAnswer(draft);
  }

  const rows: ReadRow[] = [];
  const broken = [...file.broken];
  for (const draft of drafts) {
    const right = rightAnswerOf(draft);
    if (right instanceof Broken && draft.given && draft.given.sheet !== sheet) {
      throw new UserError(`${placeOf(draft.given.sheet, draft.given.at)}: ${right.reason}.`);
    }
    const row = right instanceof Broken ? right : rowOf(draft, right);
    if (row instanceof Broken) broken.push({ at: draft.at, reason: row.reason });
    else rows.push(row);
  }

  const skipped = broken.sort((a, b) => a.at - b.at).map(({ at, reason }) => ({ place: placeOf(sheet, at), reason }));
  const total = rows.length + skipped.length;
  const allowed = taskSettings.maxBrokenShare.parse(settings.maxBrokenShare);
  if (skipped.length > allowed * total) {
    const share = Math.ceil((100 * skipped.length) / total) / 100;
    const fix = rows.length > 0 ? `\nMend them, or skip them with --set maxBrokenShare=${share}.` : "";
    throw new UserError(
      `${sheet.path} has ${skipped.length} of its ${total} rows broken:\n  ${describeSkipped(skipped).join("\n  ")}${fix}`,
    );
  }
  return {
    rows,
    skipped,
    reading: { path: sheet.path, container: sheet.container, questions: rows.length, fields, answerFormat },
  };
}
