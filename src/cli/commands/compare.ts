import type { Command } from "commander";
import type { CompareOptions, SweepOptions } from "../../studies/study.ts";
import { numeric, type RunFlags, repeatable, runOptionsOf, withExamples, withRunFlags, withTask } from "../flags.ts";

interface StudyFlags extends RunFlags {
  arm?: string[];
  vary?: string[];
  seeds?: number;
  dryRun?: boolean;
}

function withStudyFlags(command: Command): Command {
  withTask(command).option("--seeds <n>", "runs of each arm (5, or 3 with a live model)", numeric);
  return withRunFlags(command).option("--dry-run", "show the calls and cost, and send nothing");
}

async function runOrEstimate(options: CompareOptions | SweepOptions, flags: StudyFlags): Promise<void> {
  if (flags.dryRun) {
    const { dryRunStudy } = await import("../../studies/dry-run.ts");
    const { studyEstimateText } = await import("../study/estimate.ts");
    const estimate = await dryRunStudy({ ...options, onWarning: console.error });
    return console.log(flags.json ? JSON.stringify(estimate, null, 2) : studyEstimateText(estimate));
  }
  const { compare, sweep } = await import("../../studies/study.ts");
  const { showStudy } = await import("../study/show.ts");
  await showStudy(
    (watchers) => ("vary" in options ? sweep({ ...options, ...watchers }) : compare({ ...options, ...watchers })),
    flags,
  );
}

export function compareCommand(program: Command): void {
  const command = program
    .command("compare")
    .description("compare settings on the same questions and seeds")
    .option(
      "--arm <name:key=value,...>",
      "repeatable; each is compared with the first. The arm `single` samples one model as often as the swarm calls",
      repeatable,
    );
  withExamples(
    withStudyFlags(command),
    "credence compare tasks/everyday-panel.jsonl \\",
    "  --set pool=mean --set adversaries.ring=3 \\",
    "  --arm none --arm standard:governance=standard",
  );
  command.action(async (task: string, flags: StudyFlags) => {
    const { parseArm } = await import("../../studies/arms.ts");
    const options = { ...(await runOptionsOf(task, flags)), seeds: flags.seeds, arms: (flags.arm ?? []).map(parseArm) };
    await runOrEstimate(options, flags);
  });
}

export function sweepCommand(program: Command): void {
  const command = program
    .command("sweep")
    .description("vary settings over a grid")
    .option("--vary <key=v1,v2,...>", "a setting and its values; repeatable", repeatable);
  withExamples(
    withStudyFlags(command),
    "credence sweep tasks/everyday-panel.jsonl \\",
    "  --vary agents=2,3,5 --vary levers.threshold.minimum=0,0.3,0.6",
  );
  command.action(async (task: string, flags: StudyFlags) => {
    const { parseAxes } = await import("../../studies/arms.ts");
    const options = { ...(await runOptionsOf(task, flags)), seeds: flags.seeds, vary: parseAxes(flags.vary ?? []) };
    await runOrEstimate(options, flags);
  });
}
