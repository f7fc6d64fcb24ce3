import type { Manifest } from "../engine/folder.ts";
import type { Extensions } from "./assemble.ts";
import type { Mode } from "./execute.ts";

/** Names such as `pool` and `models.mine`. A run folder holds no code, so it can only say what it was made with. */
export function namesOfParts(own: Extensions = {}): string[] {
  return Object.entries(own).flatMap(([kind, parts]) => {
    // These are permissions, not parts.
    if (kind === "allowMcp" || kind === "allowModules") return [];
    if (typeof parts !== "object") return parts ? [kind] : [];
    const names = Array.isArray(parts) ? parts.map((part, index) => part.name ?? index) : Object.keys(parts);
    return names.map((name) => `${kind}.${name}`);
  });
}

/** The parts that a run was made with, and that are not given now. In a replay the journal stands in for models. */
export function missingParts({ ownParts = [] }: Manifest, own: Extensions | undefined, mode: Mode): string[] {
  const given = namesOfParts(own);
  return ownParts.filter((name) => !given.includes(name) && !(mode === "replay" && name.startsWith("models.")));
}
