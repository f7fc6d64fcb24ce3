import { sum } from "../../base/numbers.ts";
import type { TrustEdge } from "../../board/board.ts";
import type { RoundAccount } from "../../report/information.ts";
import { counted, figure, prose, whole } from "../../report/wording.ts";
import type { GraphChart, LineChart, Named } from "../chart.ts";
import type { Content } from "../html.ts";
import { type Chapter, chartFigure, gallery, lead, matrixChart, table } from "../parts.ts";
import { type RunView, rolesOf } from "./view.ts";

const MOST_IN_GRAPH = 12;
const MOST_TRUSTED = 3;
const SIDES: Named[] = [
  { name: "Honest", tone: "blue" },
  { name: "Adversary", tone: "red" },
];

function lossByRound(rounds: readonly RoundAccount[]): Content {
  const pointsOf = (key: keyof RoundAccount): LineChart["lines"][number]["points"] =>
    rounds.map((account) => [account.round, account[key]]);
  const lines: LineChart["lines"] = [
    { name: "Their mean", tone: "green", points: pointsOf("pooledLogLoss") },
    { name: "One agent", tone: "grey", points: pointsOf("logLoss") },
  ];
  const isKnown = rounds[0].exactLogLoss !== null;
  if (isKnown) lines.push({ name: "Exact posterior", tone: "purple", dashed: true, points: pointsOf("exactLogLoss") });
  const caption = prose(
    "Raw beliefs: the average agent's, and the mean of them all. Round 1 is sealed.",
    isKnown && "The exact posterior uses all the evidence and every tool result so far.",
  );
  return chartFigure("Log-loss by round", caption, { kind: "lines", x: "Round", y: "Log-loss, bits", lines });
}

function accounts(rounds: readonly RoundAccount[]): Content {
  return chartFigure(
    "Where the change came from",
    "Each agent's move is booked to what had newly reached it: a tool's result, a checked fact, or else opinions alone. Left of zero is a gain.",
    {
      kind: "bars",
      x: "Change in an agent's log-loss, bits",
      parts: [
        { name: "Tools", tone: "purple" },
        { name: "Evidence", tone: "blue" },
        { name: "Consensus", tone: "orange" },
      ],
      rows: rounds.slice(1).map(({ round, tools, evidence, consensus }) => ({
        name: `Round ${round}`,
        values: [tools, evidence, consensus].map(Number),
      })),
    },
  );
}

/** Where all read all, every arrow would say nothing. So each reader points only at those that it trusts most. */
function arrowsAmong(ids: readonly string[], edges: readonly TrustEdge[]): GraphChart["arrows"] {
  return ids.flatMap((id, from) => {
    const own = edges.filter(({ reader, author }) => reader === id && ids.includes(author));
    const read = own.filter(({ accepted, binding }) => accepted && binding > 0).sort((a, b) => b.mean - a.mean);
    const drawn = [...read.slice(0, MOST_TRUSTED), ...own.filter(({ accepted }) => !accepted)];
    return drawn.map(({ author, mean, accepted }) => ({
      from,
      to: ids.indexOf(author),
      strength: mean,
      broken: !accepted,
    }));
  });
}

function trust(view: RunView): Content {
  const { board } = view.summary;
  const agents = board.graph.agents.slice(0, MOST_IN_GRAPH);
  const ids = agents.map(({ id }) => id);
  const arrows = arrowsAmong(ids, board.graph.edges);
  if (arrows.length === 0) return false;
  const adversaries = rolesOf(view);
  const nodes: GraphChart["nodes"] = agents.map(({ id, influence }) => ({
    name: id,
    share: influence,
    tone: adversaries.has(id) ? "red" : "blue",
  }));
  const key = nodes.some(({ tone }) => tone === "red") ? SIDES : undefined;
  const checked = board.graph.edges.filter(({ checks }) => checks > 0);
  const trustOf = (row: number, column: number): number | null =>
    checked.find(({ reader, author }) => reader === ids[row] && author === ids[column])?.mean ?? null;
  const matrix = { ...matrixChart(ids, trustOf), x: "Author", y: "Reader" };
  const caption = prose(
    `Each agent points at up to ${MOST_TRUSTED} that it reads and trusts most. A dot's area is its influence: how much the influential read it.`,
    arrows.some(({ broken }) => broken) && "A dashed red arrow is an acceptance that was withdrawn.",
    board.graph.agents.length > agents.length &&
      `Only the ${agents.length} most influential, and the arrows among them, are drawn.`,
  );
  return gallery(
    chartFigure("The trust graph", caption, { kind: "graph", nodes, arrows, key }),
    matrix.cells.length > 0 &&
      chartFigure(
        "Who trusts whom",
        "How well each author's posts held up for each reader by the end, from 0 to 1.",
        matrix,
      ),
  );
}

export function discussionChapter(view: RunView): Chapter | undefined {
  const { information, board } = view.summary;
  const { rounds, lockedIn } = information;
  if (rounds.length < 2) return undefined;
  const [toRight, toWrong] = (["wrongToRight", "rightToWrong"] as const).map((key) =>
    sum(rounds.map((round) => round[key])),
  );
  const { verified, failed } = board.quotations;
  const findings = prose(
    `The average agent's log-loss went from ${figure(rounds[0].logLoss)} bits, sealed, to ${figure(rounds.at(-1)?.logLoss)} in the last round.`,
    `Agents moved from a wrong answer to a right one ${counted(toRight, "time")}, and the other way ${counted(toWrong, "time")}.`,
    lockedIn.count > 0 && `The swarm talked itself into a wrong answer on ${counted(lockedIn.count, "question")}.`,
    failed > 0 && `Of ${counted(verified + failed, "quotation")}, ${whole(failed)} failed the check.`,
    board.deniedQueries > 0 && `Tool queries that no grant covered: ${whole(board.deniedQueries)}.`,
  );
  const tools = board.tools.map(({ tool, queries, failed }) => [tool, whole(queries), whole(failed)]);
  return {
    title: "Discussion",
    body: [
      lead(findings),
      gallery(lossByRound(rounds), accounts(rounds)),
      trust(view),
      tools.length > 0 && gallery(table(["<Tool", "Queries", "Failed"], tools)),
    ],
  };
}
