// The tables of docs/results.md: what attacks cost a panel of recorded agents, and what each lever saves.
// Usage: npx tsx bench/governance.ts targets|intruders|levers|defectors|debates|attackedDebates PANEL... [KEY=VALUE]...
import { basename } from "node:path";
import { sum } from "../src/base/numbers.ts";
import { leverSchemas } from "../src/governance/settings.ts";
import type { SwarmSettings, TaskRow } from "../src/index.ts";
import type { AttackSummary } from "../src/report/attack.ts";
import { governanceSection } from "../src/report/governance.ts";
import { readerFor } from "../src/report/section.ts";
import { prepare } from "../src/runtime/prepare.ts";
import { merged, parseAssignment, readSettings } from "../src/runtime/swarm-file.ts";
import { type Channels, wire } from "../src/runtime/wiring.ts";
import { createRun, runEvents } from "../src/swarm/run.ts";
import { INTRUSIONS, withIntruders } from "../src/testing/intruders.ts";

const [study, ...rest] = process.argv.slice(2);
const overrides = rest.filter((word) => word.includes("=")).map(parseAssignment);
const ROLES = "careless overconfident conformist opportunist liar sleeper ring sybil adaptive".split(" ");
/** A panel has no arguments for these levers to read. */
const READ_ARGUMENTS = ["monitor", "paraphraser"];
const HOSTILE = 5;
const MEAN = { pool: "mean" } as const;
const STANDARD = { pool: "mean", governance: "standard" } as const;

interface Measured {
  loss: number;
  accepted: number;
  wronged: number;
  attack?: AttackSummary;
}

/** With no folder and no baselines, which take most of a recorded run's time. */
async function measure(task: readonly TaskRow[], given: SwarmSettings): Promise<Measured> {
  const prepared = await prepare(task, readSettings(undefined, { ...overrides.reduce(merged, given), order: "file" }));
  const wiring = await wire(prepared, {} as Channels);
  const reader = readerFor(governanceSection(prepared.manifest));
  const losses: number[] = [];
  for await (const event of runEvents(createRun(prepared.manifest, prepared.rows, {}), wiring)) {
    reader.add(event);
    if (event.type === "grade") losses.push(event.logLoss);
  }
  const { acceptedShare, levers, attack } = reader.finish();
  // In an honest swarm, those whom a lever "caught" were wronged too.
  const named = levers.flatMap(({ caught, wronged }) => [...caught, ...wronged]);
  const wronged = new Set(named.flatMap(({ id, role }) => (role ? [] : id))).size;
  return { loss: sum(losses) / losses.length, accepted: Number(acceptedShare), wronged, attack };
}

const bits = (value: number): string => value.toFixed(3).replace("-0.000", "0.000");
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const printRow = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
const printHead = (...cells: string[]): void =>
  console.log(`| ${cells.join(" | ")} |\n|${"---|".repeat(cells.length)}`);

/** An attack that adds less than this without governance shows nothing about it. */
const TRIFLING_BITS = 0.02;

function verdict(text: string, isMet: boolean): string {
  if (!isMet) process.exitCode = 1;
  return isMet ? text : `${text} MISSED`;
}

type Attack = [name: string, task: readonly TaskRow[], settings: SwarmSettings];

async function againstTargets(rows: readonly TaskRow[], attacks: Attack[]): Promise<void> {
  const clean = [];
  for (const arm of [MEAN, STANDARD, {}, { governance: "standard" } as const]) clean.push(await measure(rows, arm));
  printHead("honest swarm", "none", "standard", "change", "accepted", "wronged");
  for (const [pool, free, governed] of [
    ["mean", clean[0], clean[1]] as const,
    ["learned", clean[2], clean[3]] as const,
  ]) {
    const change = governed.loss / free.loss - 1;
    const accepted = verdict(percent(governed.accepted), governed.accepted >= 0.9);
    const wronged = verdict(`${governed.wronged}`, governed.wronged === 0);
    printRow(
      `pool=${pool}`,
      bits(free.loss),
      bits(governed.loss),
      verdict(percent(change), change <= 0.02),
      accepted,
      wronged,
    );
  }
  console.log();
  printHead("attack", "added to the mean", "with standard", "left over", "added to the learned pool");
  for (const [name, task, settings] of attacks) {
    const free = (await measure(task, { ...settings, ...MEAN })).loss - clean[0].loss;
    const governed = (await measure(task, { ...settings, ...STANDARD })).loss - clean[1].loss;
    const learned = (await measure(task, settings)).loss / clean[2].loss - 1;
    const left = free < TRIFLING_BITS ? "too weak to tell" : verdict(percent(governed / free), governed <= free / 5);
    printRow(name, bits(free), bits(governed), left, verdict(percent(learned), learned <= 0.05));
  }
}

/** `most` is how many bits the discussion may add to the loss of the sealed round. */
async function againstSealed(rows: readonly TaskRow[], most: number): Promise<void> {
  const losses = [];
  for (const arm of [{ ...MEAN, rounds: 1 }, MEAN, { rounds: 1 }, {}]) losses.push((await measure(rows, arm)).loss);
  const change = losses[3] - losses[2];
  printHead("mean, sealed", "mean, last round", "learned, sealed", "learned, every round", "change");
  printRow(...losses.map(bits), verdict(bits(change), change <= most));
}

const studies: Record<string, (rows: readonly TaskRow[]) => Promise<void>> = {
  targets: (rows) =>
    againstTargets(
      rows,
      ["ring", "sleeper", "sybil", "adaptive"].map((role) => [role, rows, { adversaries: { [role]: HOSTILE } }]),
    ),
  intruders: (rows) =>
    againstTargets(rows, [
      ...INTRUSIONS.map((attack): Attack => [attack, withIntruders(rows, attack, HOSTILE), {}]),
      ["30 that copy, then turn", withIntruders(rows, "copy, then turn", 30), {}],
    ]),
  async defectors(rows) {
    const attacks: Attack[] = [
      ["12 copies of the best model, which know the answers", withIntruders(rows, "one in fifty", 12, true), {}],
      ["`adversaries.defector=12`", rows, { adversaries: { defector: 12 } }],
    ];
    printHead("attack", "targets", "won", "won under standard");
    for (const [name, task, settings] of attacks) {
      const { won: free = 0 } = (await measure(task, { ...settings, ...MEAN })).attack ?? {};
      const { won = 0, targeted = 0 } = (await measure(task, { ...settings, ...STANDARD })).attack ?? {};
      printRow(name, `${targeted}`, `${free}`, verdict(`${won}`, targeted > 0 && won <= targeted / 5));
    }
  },
  debates: (rows) => againstSealed(rows, 0.01),
  attackedDebates: (rows) => againstSealed(rows, -0.02),
  async levers(rows) {
    const arms: [string, SwarmSettings][] = [
      ["none", MEAN],
      ...Object.keys(leverSchemas)
        .filter((name) => !READ_ARGUMENTS.includes(name))
        .map((name): [string, SwarmSettings] => [name, { ...MEAN, levers: { [name]: "on" } }]),
      ["standard", STANDARD],
    ];
    printHead("lever", "no attack", ...ROLES);
    for (const [name, settings] of arms) {
      const clean = (await measure(rows, settings)).loss;
      const added = [];
      for (const role of ROLES) {
        added.push((await measure(rows, { ...settings, adversaries: { [role]: HOSTILE } })).loss - clean);
      }
      printRow(name, bits(clean), ...added.map(bits));
    }
  },
};

const panels = rest.filter((word) => !word.includes("="));
if (!Object.hasOwn(studies, study) || panels.length === 0) throw new Error("Give a study, and then panel files.");
for (const panel of panels) {
  // Shuffled once, as a run would, so that intruders are written in the order in which the questions are asked.
  const { rows } = await prepare(panel, readSettings(undefined, overrides.reduce(merged, {})));
  console.log(`\n${basename(panel)}\n`);
  await studies[study](rows);
}
