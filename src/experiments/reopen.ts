import { UserError } from "../base/errors.ts";
import { filesOf, type Manifest, METHOD_VERSION, manifestHash, readManifest, readRows } from "../engine/folder.ts";
import { taskHash } from "../engine/phases.ts";
import type { Extensions } from "./assemble.ts";
import type { Mode } from "./execute.ts";
import { unallowedModule } from "./modules.ts";
import { missingParts } from "./own-parts.ts";
import type { Prepared } from "./prepare.ts";

/** Why the loop cannot be run again here, even with all its models at hand. */
export function obstacleTo(manifest: Manifest, own: Extensions | undefined, mode: Mode): string | undefined {
  if (manifest.methodVersion !== METHOD_VERSION) {
    return `it was made with method version ${manifest.methodVersion}, and this release has ${METHOD_VERSION}`;
  }
  const missing = missingParts(manifest, own, mode);
  if (missing.length === 0) return unallowedModule(manifest.settings.modules, own);
  return `it was made with a program's own ${missing.join(", ")}, which only the library can take, as "own"`;
}

/** The run in a folder, as it was prepared. A `replay` can do without a program's own models. */
export async function reopen(dir: string, own: Extensions | undefined, mode: Mode): Promise<Prepared> {
  const files = filesOf(dir);
  const edited = (path: string): UserError =>
    new UserError(`${path} has been edited since the run began. Restore it, or start a new run.`);
  const manifest = readManifest(dir);
  const obstacle = obstacleTo(manifest, own, mode);
  if (obstacle) throw new UserError(`Cannot run ${dir} again: ${obstacle}.`);
  if (manifest.hash !== manifestHash(manifest)) throw edited(files.manifest);
  const rows = await readRows(dir);
  if (taskHash(rows) !== manifest.task.hash) throw edited(files.task);
  return { manifest, rows };
}
