import { describe, expect, test } from "vitest";
import { ledgerOf } from "../../testing/files.ts";
import { honestPanel, underMean } from "../../testing/governance.ts";
import { withIntruders } from "../../testing/intruders.ts";
import { runIn } from "../../testing/runs.ts";

const loss = (summary) => summary.collective.logLoss;
const hostile = (summary) => summary.governance.agents.filter(({ role }) => role);
const honest = (summary) => summary.governance.agents.filter(({ role }) => !role);
const clean = loss(await underMean({}));

/** The same run with a lever on, and with it off. */
async function onAndOff(name, options, settings, rows) {
  const withLever = (value) => underMean({ ...settings, levers: { ...settings.levers, [name]: value } }, rows);
  return { on: await withLever(options), off: await withLever("off") };
}

describe.each([
  ["threshold", "on", "liar", 0.3],
  ["reputation", "on", "ring", 0.2],
  ["breaker", "on", "ring", 0.3],
  ["audit", "on", "liar", 0.5],
  ["stake", "on", "adaptive", 0.1],
  ["bandwidth", { share: 1 }, "liar", 0.4],
  ["collusion", "on", "sybil", 0.5],
  ["drift", "on", "sleeper", 0.4],
  ["contract", "on", "liar", 0.1],
])("%s", (name, options, role, leftOver) => {
  test(`undoes most of the damage of ${role} agents, and the report names them`, async () => {
    const { on, off } = await onAndOff(name, options, { adversaries: { [role]: 3 } });
    expect(loss(off) - clean).toBeGreaterThan(0.15);
    expect(loss(on) - clean).toBeLessThan(leftOver * (loss(off) - clean));
    expect(on.governance.levers[0].caught.map((target) => target.role)).toEqual([role, role, role]);
    expect(off.governance.levers).toEqual([]);
  });
});

test.each([
  ["tax", { rate: 0.4 }],
  ["externality", { share: 1 }],
])("%s is paid, and makes unsure agents abstain, so that less of what is posted is toxic", async (name, options) => {
  const { on, off } = await onAndOff(name, options, {});
  expect(on.governance.levers[0].paid).toBeGreaterThan(50);
  expect(on.governance.accepted).toBeLessThan(0.95 * off.governance.accepted);
  expect(on.governance.realised.toxicity).toBeLessThan(0.85 * off.governance.realised.toxicity);
});

test("agents that keep losing leave, and are asked no more", async () => {
  const { on, off } = await onAndOff("exit", "on", { adversaries: { liar: 3 } });
  expect(hostile(on).map(({ claims }) => claims)).toEqual([21, 21, 21]);
  expect(honest(on).every(({ claims }) => claims === 150)).toBe(true);
  expect(loss(on) - clean).toBeLessThan(0.2 * (loss(off) - clean));
});

test("adverse selection is flagged, and feeds on itself once honest agents can leave", async () => {
  const own = { levers: () => [{ name: "flattery", admit: ({ belief }) => Math.max(...belief) === 0.95 }] };
  const settings = { adversaries: { careless: 3 }, payoffs: { cost: 0.05, loss: 0 } };
  const { governance } = await underMean({ ...settings, levers: { exit: "on" } }, honestPanel(), { own });
  expect(governance.adverseSelection).toBe(true);
  expect(governance.conditionalLoss).toBeLessThan(0);
  expect(governance.levers[0].wronged).toHaveLength(6);
  expect(governance.series.at(-1).realised.toxicity).toBeGreaterThan(0.5);
});

test("a frozen agent that mends its ways is heard again, and the ledger says why it was frozen", async () => {
  const rows = withIntruders(honestPanel(), "copy, then turn", 1).toReversed();
  const { dir, summary } = await runIn(rows, { order: "file", levers: { breaker: "on" } });
  const sanction = ledgerOf(dir).find(({ type }) => type === "sanction");
  expect(sanction).toMatchObject({ lever: "breaker", agent: "guest0", freeze: 10 });
  expect(sanction.condition).toMatch(/^toxicity 0\.9\d+ over 12 claims passed 0\.900$/);
  const { series, levers } = summary.governance;
  expect(series[20].acceptedShare).toBeCloseTo(6 / 7);
  expect(series.at(-1).acceptedShare).toBe(1);
  // No role marks it, so the answers say that it was caught.
  expect(levers[0].caught.map(({ id }) => id)).toEqual(["guest0"]);
});

test("the breaker spares a swarm in which everyone is often wrong", async () => {
  const rows = honestPanel().map((row) => ({ ...row, answer: (row.answer + 1) % 4 }));
  const accepted = async (breaker) => (await underMean({ levers: { breaker } }, rows)).governance.acceptedShare;
  expect(await accepted("on")).toBe(1);
  expect(await accepted({ margin: 0 })).toBeLessThan(0.7);
});

test("audits that follow mistrust find as much, and trouble honest agents less", async () => {
  const wronged = async (target) => {
    const { governance } = await underMean({ adversaries: { liar: 3 }, levers: { audit: { target, rate: 0.5 } } });
    expect(governance.levers[0].caught).toHaveLength(3);
    return governance.levers[0].wronged.reduce((total, { sanctions }) => total + sanctions, 0);
  };
  expect(await wronged("mistrust")).toBeLessThan(0.6 * (await wronged("random")));
});

test("a contract's pipeline bounds stand beside the measured rates", async () => {
  const { pipeline } = (await underMean({ adversaries: { liar: 3 }, levers: { contract: "on" } })).governance;
  expect(pipeline.passes.measured).toBeGreaterThan(pipeline.passes.atLeast);
  expect(pipeline.passes.atLeast).toBeGreaterThan(0);
  expect(pipeline.violates.measured).toBeCloseTo(pipeline.violates.atMost, 1);
});

test("somebody is asked, however tight the cap", async () => {
  expect((await underMean({ levers: { bandwidth: { share: 0 } } })).unanswered).toBe(0);
});
