import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { bundledPath } from "../base/files.ts";
import type { Manifest } from "../store/folder.ts";
import { Html, html, markupOf } from "./html.ts";
import { type Chapter, masthead, type Opening } from "./parts.ts";
import { definitions, type Term, termsIn } from "./terms.ts";

/** Without its folder, since a page is for passing on. */
export function taskName({ task }: Manifest): string {
  return task.source === undefined ? "a program's own task" : basename(task.source);
}

const idOf = ({ title }: Chapter): string => title.toLowerCase().replaceAll(" ", "-");

/** Each ends with the meanings of the terms that it is the first to use. */
function sectionsOf(chapters: readonly Chapter[]): Html[] {
  const known = new Set<Term>();
  return chapters.map((chapter) => {
    const body = markupOf(chapter.body);
    const terms = termsIn(body).filter((term) => !known.has(term));
    for (const term of terms) known.add(term);
    return html`<section id="${idOf(chapter)}"><h2>${chapter.title}</h2>${new Html(body)}${definitions(terms)}${chapter.data}</section>\n`;
  });
}

/** One file. Its policy lets the browser run this one script, and make no request at all. */
export function documentOf(opening: Opening, parts: readonly (Chapter | undefined)[]): string {
  const chapters = parts.filter((chapter) => chapter !== undefined);
  const script = readFileSync(bundledPath("dist/page/script.js"), "utf8");
  const hash = createHash("sha256").update(script).digest("base64");
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${opening.form} on ${opening.task} · Credence</title>
<style>${new Html(readFileSync(bundledPath("src/page/page.css"), "utf8"))}</style></head>
<body><nav><div><b>Credence</b>${chapters.map((chapter) => html`<a href="#${idOf(chapter)}">${chapter.title}</a>`)}</div></nav>
<main>${masthead(opening)}
<noscript><p class="caveats">The charts and the list of questions need JavaScript.</p></noscript>
${sectionsOf(chapters)}
</main><script type="module">${new Html(script)}</script></body></html>
`.markup;
}
