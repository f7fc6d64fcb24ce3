import { entryOf } from "../base/collections.ts";
import { ratio, sum } from "../base/numbers.ts";
import { normalize } from "../belief/belief.ts";
import { type Link, RELATIONS, type TrustEdge } from "../board/board.ts";
import type { Section } from "./section.ts";

export interface ToolUse {
  tool: string;
  queries: number;
  failed: number;
}

/** Who trusted whom at the end of the main phase, among the most influential of the living. */
export interface TrustGraph {
  /** The most influential first. Influence adds up to 1 over all the living; `trust` is the mean of its readers'. */
  agents: { id: string; influence: number; trust: number | null }[];
  edges: TrustEdge[];
}

export interface BoardSummary {
  quotations: { verified: number; failed: number };
  links: Record<Link["relation"], number>;
  tools: ToolUse[];
  /** Queries that no grant covered. */
  deniedQueries: number;
  withdrawals: number;
  restorations: number;
  liars: string[];
  graph: TrustGraph;
}

const ITERATIONS = 200;
/** A faint binding between every pair, which gives a graph in several parts one answer. */
const BACKGROUND = 1e-3;
const GRAPHED = 30;

/**
 * Eigenvector centrality (Promises, Example 4): an author is influential as far as influential agents read it. Each
 * step keeps the vector that it starts from, or a star would swing between its hub and its spokes for ever.
 */
export function influenceOf(edges: readonly Pick<TrustEdge, "reader" | "author" | "binding">[]): Map<string, number> {
  const places = new Map<string, number>();
  const placeOf = (agent: string): number => entryOf(places, agent, () => places.size);
  const arrows = edges.map(({ reader, author, binding }) => ({ from: placeOf(reader), to: placeOf(author), binding }));
  let influence = normalize([...places].map(() => 1));
  for (let step = 0; step < ITERATIONS; step++) {
    const next = influence.map((own) => own + BACKGROUND / places.size);
    for (const { from, to, binding } of arrows) next[to] += binding * influence[from];
    influence = normalize(next);
  }
  return new Map([...places].map(([agent, place]) => [agent, influence[place]]));
}

function graphOf(edges: readonly TrustEdge[]): TrustGraph {
  const leading = new Map([...influenceOf(edges)].sort(([, a], [, b]) => b - a).slice(0, GRAPHED));
  const agents = [...leading].map(([id, influence]) => {
    const means = edges.filter(({ author, checks }) => author === id && checks > 0).map(({ mean }) => mean);
    return { id, influence, trust: ratio(sum(means), means.length) };
  });
  return { agents, edges: edges.filter(({ reader, author }) => leading.has(reader) && leading.has(author)) };
}

export function boardSection(): Section<BoardSummary> {
  const quotations = { verified: 0, failed: 0 };
  const links = Object.fromEntries(RELATIONS.map((relation) => [relation, 0])) as BoardSummary["links"];
  const tools = new Map<string, ToolUse>();
  const counts = { deniedQueries: 0, withdrawals: 0, restorations: 0 };
  const liars = new Set<string>();
  let edges: readonly TrustEdge[] = [];
  return {
    question({ board }) {
      for (const post of board?.posts ?? []) {
        for (const { verified } of post.quotations ?? []) quotations[verified ? "verified" : "failed"] += 1;
        for (const { relation } of post.links ?? []) links[relation] += 1;
      }
      for (const { tool, denied, error } of board?.queries ?? []) {
        if (denied) counts.deniedQueries += 1;
        else {
          const use = entryOf(tools, tool, () => ({ tool, queries: 0, failed: 0 }));
          use.queries += 1;
          if (error !== undefined) use.failed += 1;
        }
      }
    },
    event(event, phase) {
      if (phase !== "main") return;
      if (event.type === "acceptance") counts[event.accepted ? "restorations" : "withdrawals"] += 1;
      if (event.type === "liar") liars.add(event.agent);
      if (event.type === "trust") edges = event.edges;
    },
    finish: () => ({
      quotations,
      links,
      tools: [...tools.values()],
      ...counts,
      liars: [...liars],
      graph: graphOf(edges),
    }),
  };
}
