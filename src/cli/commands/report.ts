import { type Command, Option } from "commander";
import type { ReportOptions } from "../../experiments/report.ts";
import { withExamples } from "../flags.ts";

export function reportCommand(program: Command): void {
  const command = program
    .command("report")
    .description("print the results of a run, finished or not")
    .argument("<dir>", "a run folder")
    .option("--answers <file>", "grade with answers that came after the run")
    .addOption(
      new Option("--answer-format <format>", "how those name an option").choices(["letter", "text", "from0", "from1"]),
    )
    .option("--json", "print the results as JSON");
  withExamples(command, "credence report runs/first --answers resolved.csv");
  command.action(async (dir: string, flags: ReportOptions & { json?: boolean }) => {
    const { report } = await import("../../experiments/report.ts");
    const { printRun } = await import("../closing.ts");
    printRun(await report(dir, flags), flags);
  });
}
