import { parseJson } from "./json.ts";
import { Broken } from "./sheet.ts";

const PYTHON_TOKEN = /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|dtype=[^)]*|[\w.+-]+|\S/gs;
const PYTHON_WORDS = new Map([
  ["None", "null"],
  ["True", "true"],
  ["False", "false"],
]);

function jsonString(literal: string): string {
  const escapes = /\\x(\w\w)|\\'|\\.|"|\n/gs;
  const body = literal.slice(1, -1).replace(escapes, (found, hex) => {
    if (hex) return `\\u00${hex}`;
    return found === "\\'" ? "'" : found.length === 1 ? JSON.stringify(found).slice(1, -1) : found;
  });
  return `"${body}"`;
}

/** pandas and NumPy write lists as `['a', 'b']`, `['a' 'b']` or `array(['a', 'b'], dtype=object)`. */
function pythonAsJson(text: string): string {
  let json = "";
  let isAfterValue = false;
  for (const [token] of text.matchAll(PYTHON_TOKEN)) {
    if (/^(array$|dtype=|[(),])/.test(token)) continue;
    if (isAfterValue && !/^[\]}:]/.test(token)) json += ",";
    json += /^['"]./s.test(token) ? jsonString(token) : (PYTHON_WORDS.get(token) ?? token);
    isAfterValue = !/^[[{:]/.test(token);
  }
  return json;
}

/** The list or object that a cell spells out, in JSON or in Python. Any other value comes back as it is. */
export function unpacked(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*(\[.*\]|\{.*\})\s*$/s.test(value)) return value;
  const isPython = /^[\s[{]*'/.test(value);
  let parsed = isPython ? new Broken("") : parseJson(value);
  if (parsed instanceof Broken) parsed = parseJson(pythonAsJson(value));
  return parsed instanceof Broken ? value : parsed;
}

/** What divides the items in a column of typed lists: the first of these that most of its cells hold. */
export function separatorOf(cells: readonly unknown[]): string | RegExp {
  const texts = cells.filter((cell): cell is string => typeof cell === "string" && cell.trim() !== "");
  const isUsual = (mark: string): boolean =>
    texts.filter((text) => text.trim().includes(mark)).length > texts.length / 2;
  // A comma between digits may be part of a number.
  return ["\n", "|", ";", ", "].find(isUsual) ?? /,(?!\d{3}\b)/;
}
