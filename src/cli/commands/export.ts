import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import type { ExportOptions } from "../../operations/export.ts";
import { withExamples } from "../flags.ts";

export function exportCommand(program: Command): void {
  const command = program
    .command("export")
    .description("print a run's beliefs, a line for each question")
    .argument("<dir>", "the folder of a run, a comparison or a sweep")
    .option("--format <name>", "jsonl (the default), csv, or panel: a task that replays the sealed beliefs for free")
    .option("--detail", "a line for each agent and round; in a panel, every round")
    .addOption(
      new Option("--commitments", "the run's hashes, without beliefs or question text").conflicts(["format", "detail"]),
    );
  withExamples(command, "credence export runs/first --format panel > panel.jsonl");
  command.action(async (dir: string, flags: ExportOptions & { commitments?: boolean }) => {
    const { isStudy } = await import("../../studies/plan.ts");
    const study = isStudy(dir) ? await import("../../studies/export.ts") : undefined;
    if (flags.commitments) {
      const { commitmentsOf } = await import("../../operations/commitments.ts");
      return console.log(JSON.stringify(await (study?.studyCommitments ?? commitmentsOf)(dir), null, 2));
    }
    const { exportRun } = await import("../../operations/export.ts");
    await pipeline((study?.exportStudy ?? exportRun)(dir, flags), process.stdout, { end: false });
  });
}
