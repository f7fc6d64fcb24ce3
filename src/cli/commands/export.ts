import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import type { ExportOptions } from "../../report/export.ts";
import { withExamples } from "../flags.ts";

export function exportCommand(program: Command): void {
  const command = program
    .command("export")
    .description("print a run's beliefs, a line for each question")
    .argument("<dir>", "a run folder")
    .option("--detail", "a line for each agent and round");
  withExamples(command, "credence export runs/first --detail > beliefs.jsonl");
  command.action(async (dir: string, options: ExportOptions) => {
    const { exportRun } = await import("../../report/export.ts");
    await pipeline(exportRun(dir, options), process.stdout, { end: false });
  });
}
