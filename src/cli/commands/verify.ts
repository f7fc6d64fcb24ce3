import type { Command } from "commander";
import type { Verification } from "../../experiments/verify/verify.ts";
import { withExamples } from "../flags.ts";
import { counted, plain, wrapped } from "../text.ts";

const MARKS = { passed: "ok", failed: "FAILED", skipped: "skipped" };
const INDENT = " ".repeat(19);

function verdictOf({ firstDifference, events, checks }: Verification): string {
  if (firstDifference) return `Not verified. ${firstDifference.detail}`;
  if (checks.replay.status === "passed") return `Verified: ${counted(events, "event")}, with no difference.`;
  return `Partly verified: the chains and grades of ${counted(events, "event")} hold. ${checks.replay.detail}`;
}

function textOf(verification: Verification): string {
  const lines = Object.entries(verification.checks).map(([name, { status, detail }]) => {
    const pieces = plain(detail).match(/\S.{0,60}(?= |$)|\S+/g) ?? [];
    return `${name.padEnd(10)} ${MARKS[status].padEnd(7)} ${pieces.join(`\n${INDENT}`)}`;
  });
  return [lines.join("\n"), `ledgerHead ${plain(verification.ledgerHead)}`, wrapped(verdictOf(verification))].join(
    "\n\n",
  );
}

export function verifyCommand(program: Command): void {
  const command = program
    .command("verify")
    .description("check that a run follows from its journal, with no model")
    .argument("<dir>", "a run folder")
    .option("--head <hash>", "a published ledgerHead that the ledger must have")
    .option("--json", "print the checks as JSON");
  withExamples(command, "credence verify runs/first");
  command.action(async (dir: string, { head, json }: { head?: string; json?: boolean }) => {
    const { verify } = await import("../../experiments/verify/verify.ts");
    const verification = await verify(dir, { head });
    console.log(json ? JSON.stringify(verification, null, 2) : textOf(verification));
    if (!verification.ok) process.exitCode = 1;
  });
}
