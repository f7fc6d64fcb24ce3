import { expect, test } from "vitest";
import { range } from "../base/numbers.ts";
import { randomStream } from "../base/random.ts";
import { scripted, yesRows } from "../testing/boards.ts";
import { attention, remember } from "./trust.ts";

const [RIGHT, WRONG] = [{ belief: [0.8, 0.2] }, { belief: [0.2, 0.8] }];
const ids = ["ana", "bo", "eve"];
const wary = { trust: { withdrawBelow: 0.4 } };
const reads = (viewOf, position) => viewOf("ana", 2, position).posts.some(({ author }) => author === "eve");

test("the running mean and variance forget, and attention follows mistrust", () => {
  const { mean, variance } = remember({ mean: 0.5, variance: 0.1 }, 1, 0.9);
  expect(mean).toBeCloseTo(0.55, 12);
  expect(variance).toBeCloseTo(0.1125, 12);
  expect([0, 0.75, 1].map(attention)).toEqual([1, 0.5, 0]);
});

test("a reader withdraws from an author that keeps failing, goes on watching, and restores it", async () => {
  const reforms = (id, { position }) => (id === "eve" && position < 30 ? WRONG : RIGHT);
  const { viewOf, summary } = await scripted(yesRows(60), ids, wary, reforms);
  expect([0, 29, 59].map((position) => reads(viewOf, position))).toEqual([true, false, true]);
  expect(summary.board).toMatchObject({ withdrawals: 2, restorations: 2, liars: ["eve"] });
  const { agents, edges } = summary.board.graph;
  expect(agents.at(-1).id).toBe("eve");
  const checksOf = (author) => edges.find((edge) => edge.reader === "ana" && edge.author === author).checks;
  expect(checksOf("eve")).toBeGreaterThan(1.5 * checksOf("bo"));
});

test("by default nobody is dropped, and with a lag a board uses the trust that it opened with", async () => {
  const lies = (id) => (id === "eve" ? WRONG : RIGHT);
  async function droppedAt(settings) {
    const { viewOf } = await scripted(yesRows(40), ids, settings, lies);
    return range(40).find((position) => !reads(viewOf, position));
  }
  expect(await droppedAt({})).toBeUndefined();
  expect(await droppedAt({ ...wary, lag: 9 })).toBe((await droppedAt(wary)) + 8);
});

test("a witness whose facts mislead is still heard, and a forger is found out", async () => {
  const rows = yesRows(40, { evidence: [["a"], ["b"], ["c"]] });
  const script = (id) => ({ ana: RIGHT, bo: WRONG, eve: { ...RIGHT, draft: { quotations: ["made up"] } } })[id];
  const { summary, viewOf } = await scripted(rows, ids, wary, script);
  expect(summary.board.liars).toEqual(["eve"]);
  expect(viewOf("ana", 2, 39).testimony).toHaveLength(2);
});

test("agents that guess are not taken for liars, though most of their claims fail", async () => {
  const rows = yesRows(300, { options: ["a", "b", "c", "d"] });
  const random = randomStream(1, "guesses");
  const guesses = () => {
    const guess = Math.floor(4 * random());
    return { belief: range(4).map((option) => (option === guess ? 0.7 : 0.1)) };
  };
  expect((await scripted(rows, [...ids, "di", "flo"], {}, guesses)).summary.board.liars).toEqual([]);
});
