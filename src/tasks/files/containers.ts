import { readdirSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { UserError } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import { sum } from "../../base/numbers.ts";
import type { FieldNames } from "../settings.ts";
import { readJson } from "./json.ts";
import { checkSize, LIMITS } from "./limits.ts";
import { keyOf, namesIn } from "./names.ts";
import type { Sheet } from "./sheet.ts";

const TASK_FILE = /\.(jsonl?|ndjson|csv|tsv|parquet)$/i;
/** Hidden files, Excel's lock files, and what Hugging Face writes beside the data. */
const NOT_DATA = /^(\.|~\$|__MACOSX$|node_modules$|(dataset_infos?|dataset_dict|state)\.json$)/;

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function sizeOf(path: string): number {
  try {
    const stats = statSync(path);
    return stats.isCharacterDevice() || stats.isBlockDevice() ? Infinity : stats.size;
  } catch {
    // Reading it will say what is wrong.
    return 0;
  }
}

/** The task files in a folder and the folders inside it, as sorted relative paths. */
export function taskFilesIn(folder: string): string[] {
  const files: string[] = [];
  const pending = [""];
  for (const inner of pending) {
    for (const entry of readdirSync(join(folder, inner), { withFileTypes: true })) {
      if (NOT_DATA.test(entry.name)) continue;
      if (entry.isDirectory()) pending.push(`${inner}${entry.name}/`);
      else if (TASK_FILE.test(entry.name)) files.push(`${inner}${entry.name}`);
    }
    if (files.length + pending.length > LIMITS.files) {
      throw new UserError(`${folder} holds more than the limit of ${LIMITS.files} files and folders. Name a part.`);
    }
  }
  if (files.length === 0) throw new UserError(`${folder} holds no .jsonl, .json, .csv, .tsv or .parquet file.`);
  checkSize(folder, sum(files.map((file) => sizeOf(join(folder, file)))));
  return files.sort();
}

/** Text copied from a chat comes inside a Markdown fence. Its lines keep their numbers. */
export function withoutFence(text: string): string {
  return text.startsWith("```")
    ? text
        .replace(/^```\w*/, "")
        .trimEnd()
        .replace(/```$/, "")
    : text;
}

export async function readSheet(path: string, fields: FieldNames = {}): Promise<Sheet> {
  checkSize(path, sizeOf(path));
  const extension = extname(path).toLowerCase();
  if (/^\.(xlsx?|ods|numbers)$/.test(extension)) throw new UserError(`${path} is a workbook. Save it as CSV (UTF-8).`);
  if (/^\.(zip|gz|tgz|tar|zst)$/.test(extension)) throw new UserError(`${path} is an archive. Unpack it first.`);
  if (extension === ".arrow") throw new UserError(`${path} is an Arrow file. Save the set with to_parquet().`);
  if (extension === ".parquet") return (await import("./parquet.ts")).readParquet(path);

  const text = withoutFence(readText(path));
  if (text.trim() === "") return { path, container: "JSON Lines", entries: [] };
  const isJson = /json/.test(extension) || (!TASK_FILE.test(path) && /^\s*[[{]/.test(text));
  if (isJson) return readJson(path, text);
  return (await import("./table.ts")).readTable(path, text, namesIn(fields).map(keyOf));
}
