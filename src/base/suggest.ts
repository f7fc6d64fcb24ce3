import { closest, distance } from "fastest-levenshtein";

/** The end of an error message about an unknown name: the nearest known one, or else all of them. */
export function suggestion(name: string, known: readonly string[]): string {
  const nearest = closest(name, known);
  const isNear = nearest !== undefined && distance(name.toLowerCase(), nearest.toLowerCase()) <= 1 + name.length / 3;
  return isNear ? `Did you mean "${nearest}"?` : `Use one of: ${known.join(", ")}.`;
}
