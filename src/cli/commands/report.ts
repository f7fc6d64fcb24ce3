import type { Command } from "commander";
import { withExamples } from "../flags.ts";

export function reportCommand(program: Command): void {
  const command = program
    .command("report")
    .description("print the results of a run, finished or not")
    .argument("<dir>", "a run folder")
    .option("--json", "print the results as JSON");
  withExamples(command, "credence report runs/first");
  command.action(async (dir: string, flags: { json?: boolean }) => {
    const { report } = await import("../../experiments/report.ts");
    const { printRun } = await import("../closing.ts");
    printRun(await report(dir), flags);
  });
}
