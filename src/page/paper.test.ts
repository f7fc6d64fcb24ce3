import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { markupOf } from "./html.ts";
import { nameList } from "./parts.ts";
import { shortNames } from "./short-names.ts";
import { csvOf, latexOf } from "./table-text.ts";

const cutTo = (most) => (name) =>
  name.length > most ? `${name.slice(0, most / 2)}…${name.slice(1 - most / 2)}` : name;

test("CSV keeps numbers as numbers, gives an interval its own columns, and lets no text run", () => {
  const columns = [
    { heading: "=name", isNumeric: false, cells: ['=HYPERLINK("x"), y', "-1", " @a"] },
    { heading: "Gap", isNumeric: true, cells: ["-0.5 (-0.9 to +0.1)", "1,234", "-1+cmd|x"] },
  ];
  expect(parse(csvOf(columns), { bom: true })).toEqual([
    ["'=name", "Gap", "Gap, low", "Gap, high"],
    [`'=HYPERLINK("x"), y`, "-0.5", "-0.9", "0.1"],
    ["'-1", "1234", "", ""],
    ["' @a", "'-1+cmd|x", "", ""],
  ]);
});

test("LaTeX keeps text as text", () => {
  const columns = [
    { heading: "Arm", isNumeric: false, cells: ["\\input{a}^^5c~", "[x] --a_b #&$<|>"] },
    { heading: "95%", isNumeric: true, cells: ["-0.5", "$2"] },
  ];
  expect(latexOf(columns).split("\n").slice(1, -3)).toEqual([
    String.raw`\begin{tabular}{lr}`,
    String.raw`\toprule`,
    String.raw`Arm & 95\% \\`,
    String.raw`\midrule`,
    String.raw`\textbackslash{}input\{a\}\textasciicircum{}\textasciicircum{}5c\textasciitilde{} & $-$0.5 \\`,
    String.raw`{[}x] -{}-a\_b \#\&\$\textless{}\textbar{}\textgreater{} & \$2 \\`,
  ]);
});

test("long names that differ in the middle keep the words that differ", () => {
  const names = [3, 5].map((count) => `standard governance with ${count} colluders under the learned pool`);
  expect(shortNames([...names, "none"], cutTo(20))).toEqual(["…with 3 colluders…", "…with 5 colluders…", "none"]);
});

test("names that differ never look the same", () => {
  const name = fc.array(fc.constantFrom("a ", "b ", "long-", "wordwordword"), { minLength: 1, maxLength: 9 });
  const names = fc.uniqueArray(
    name.map((words) => words.join("").trim()),
    { maxLength: 12 },
  );
  fc.assert(
    fc.property(names, (names) => new Set(shortNames(names, cutTo(10))).size === names.length),
    { seed: 1, numRuns: 300 },
  );
});

test("a long list of names folds, and loses none", () => {
  expect(markupOf(nameList([..."abcdefghijk"]))).toMatch(/^a, .* h, <details.*and 3 more<\/summary>i, j, k</);
});
