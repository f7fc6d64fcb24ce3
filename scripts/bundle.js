// Makes dist/, beside the types that tsc has written there. Node loads a few large files faster than 600 small ones.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

/** The distinct licences of the packages that went into a bundle. */
function licencesOf({ inputs }) {
  const folders = new Set(
    Object.keys(inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const files = [...folders].flatMap((folder) => [`${folder}/LICENSE`, `${folder}/NOTICE`]).filter(existsSync);
  return [...new Set(files.map((path) => readFileSync(path, "utf8")))].join("\n");
}

const common = { bundle: true, format: "esm", legalComments: "none", metafile: true };

/** These two are installed for their types. Every other package that a user installs is loaded from there. */
const SLOW_TO_LOAD = ["openai", "zod"];
const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
rmSync("dist/chunks", { recursive: true, force: true });
const program = await build({
  ...common,
  entryPoints: ["src/index.ts", "src/cli/main.ts", "src/studies/thread.ts"],
  platform: "node",
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !SLOW_TO_LOAD.includes(name)),
  // Student's t comes as CommonJS.
  banner: {
    js: 'import * as nodeModule from "node:module"; const require = nodeModule.createRequire(import.meta.url);',
  },
  splitting: true,
  outdir: "dist",
  // As deep as src/base/files.ts, which finds the package's root from its own place.
  chunkNames: "chunks/[name]-[hash]",
});
writeFileSync("dist/LICENSES.txt", licencesOf(program.metafile));

const page = await build({ ...common, entryPoints: ["src/page/browser/main.ts"], minify: true, write: false });
const script = `/*\n${licencesOf(page.metafile).replaceAll("*/", "* /")}*/\n${page.outputFiles[0].text}`;
// A browser hashes the script with its line endings made plain.
writeFileSync("dist/page/script.js", script.replaceAll("\r", ""));
