export interface Command {
  text: string;
  /** The lines under it, which it must print. */
  shown: string[];
}

export type Step = Command | { path: string; content: string };

const FENCED = /^( *)```(.*)\n([\s\S]*?)^\1```$/gm;

/** A prompt, then lines that end in a backslash, the last line, and a here-document if that line opens one. */
const COMMAND = /^\$ ((?:.*\\\n)*(?:.*<<'?(\w+)'?.*\n(?:.*\n)*?\2|.*))\n((?:(?!\$ ).*\n)*)/gm;

export const linesOf = (text: string): string[] => text.split("\n").flatMap((line) => line.trimEnd() || []);

/** The commands of a page's `console` blocks, and the files of its blocks with a `title`, in order. */
export function stepsOf(markdown: string): Step[] {
  return [...markdown.matchAll(FENCED)].flatMap(([, indent, info, indented]): Step[] => {
    const content = indented.replace(new RegExp(`^${indent}`, "gm"), "");
    const path = /\btitle="?([^"\s]+)/.exec(info)?.[1];
    if (path) return [{ path, content }];
    if (info !== "console") return [];
    if (!content.startsWith("$ ")) throw new Error(`A console block must start with a command:\n${content}`);
    return [...content.matchAll(COMMAND)].map(([, text, , output]) => ({ text, shown: linesOf(output) }));
  });
}

/**
 * The first shown line that was not printed in its place. Shown lines must follow each other, blank lines aside. `...`
 * stands for any lines when it is alone, and for any text within a line. The output may start earlier and go on longer.
 */
export function firstMissing(shown: readonly string[], output: string): string | undefined {
  const printed = `${linesOf(output).join("\n")}\n`;
  const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const patterns = shown.map((line) =>
    line === "..." ? "(?:.*\n)*?" : `${line.split("...").map(literal).join(".*")}\n`,
  );
  return shown.find((_, place) => !new RegExp(`^${patterns.slice(0, place + 1).join("")}`, "m").test(printed));
}
