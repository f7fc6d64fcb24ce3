import { progressBar } from "../../base/bar.ts";
import type { StudyResult, StudyRunOptions } from "../../studies/execute.ts";
import { withInterrupt } from "../interrupt.ts";
import { timeLeft, withStatusLine } from "../progress.ts";
import { dollars } from "../text.ts";
import { studyText } from "./text.ts";

export function printStudy({ dir, summary, ranking, page }: StudyResult, { json }: { json?: boolean }): void {
  const paths = `Folder: ${dir}${page ? `\nReport: ${page}` : ""}`;
  console.log(json ? JSON.stringify(summary, null, 2) : `${studyText({ summary, ranking })}\n\n${paths}`);
}

/** Carries out a comparison or a sweep, with its progress and Ctrl-C, and prints the results. */
export async function showStudy(
  work: (watchers: Pick<StudyRunOptions, "signal" | "onProgress" | "onWarning">) => Promise<StudyResult>,
  flags: { json?: boolean },
): Promise<void> {
  const startedAt = performance.now();
  const result = await withInterrupt((signal) =>
    withStatusLine((show, onWarning) =>
      work({
        signal,
        onWarning,
        onProgress: ({ runs, finishedRuns, done, costUsd }) =>
          show(() => [
            `${progressBar(done)} ${finishedRuns}/${runs} runs`,
            dollars(costUsd),
            timeLeft(startedAt, done),
          ]),
      }),
    ),
  );
  printStudy(result, flags);
}
