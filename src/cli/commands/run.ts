import type { Command } from "commander";
import { type RunFlags, runOptionsOf, withExamples, withRunFlags } from "../flags.ts";

export function runCommand(program: Command): void {
  const command = withRunFlags(program.command("run").description("run a swarm on a task"));
  withExamples(command, "credence run tasks/everyday.jsonl --model openai:gpt-6-luna --agents 6");
  command.action(async (task: string, flags: RunFlags) => {
    const { run } = await import("../../experiments/run.ts");
    const { withInterrupt } = await import("../interrupt.ts");
    const { withProgress } = await import("../progress.ts");
    const { printRun } = await import("../closing.ts");
    const options = await runOptionsOf(task, flags);
    printRun(await withInterrupt((signal) => withProgress((onEvent) => run({ ...options, onEvent, signal }))), flags);
  });
}
