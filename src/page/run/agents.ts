import { entryOf } from "../../base/collections.ts";
import { type FlipRate, survivorsOf, trialsSentence } from "../../report/evolution.ts";
import type { Ancestor } from "../../report/lineage.ts";
import { counted, figure, headlined, percent, prose, whole } from "../../report/wording.ts";
import type { LineageChart, LineChart, Tone } from "../chart.ts";
import { type Content, html } from "../html.ts";
import { type Chapter, chartFigure, gallery, lead, longTable, matrixChart, nameList, note } from "../parts.ts";
import { agentsTable, fateOf, trialsTable } from "./roster.ts";
import { scoreTable } from "./scores.ts";
import type { RunView } from "./view.ts";

const MOST_LIVES = 48;
const MOST_IN_MATRIX = 16;
const TONES: Tone[] = ["blue", "orange", "green"];

function ratings({ summary: { evolution }, traces }: RunView): Content {
  const { history, lineage } = evolution;
  const frame: Omit<LineChart, "lines"> = { kind: "lines", x: "Questions", y: "Rating", range: [0, 1] };
  if (traces.ratings.size > 0 && traces.span > 1) {
    const leaders = survivorsOf(lineage)
      .slice(0, TONES.length)
      .map(({ id }) => id);
    const lines = [...new Set([...leaders, ...traces.ratings.keys()])].map((name, place) => ({
      name,
      tone: TONES[place] ?? "faint",
      points: traces.ratings.get(name) ?? [],
    }));
    return chartFigure("Ratings over time", "A line for each agent. Those rated highest at the end are named.", {
      ...frame,
      lines,
    });
  }
  if (history.length < 2) return false;
  const band = (low: number, high: number): [number, number, number][] =>
    history.map(({ at, ratings }) => [at, ratings[low], ratings[high]]);
  return chartFigure(
    "Ratings over time",
    "The inner band holds the middle half of the living agents, and the outer one all.",
    {
      ...frame,
      lines: [{ name: "Median", tone: "blue", points: history.map(({ at, ratings }) => [at, ratings[2]]) }],
      bands: [band(0, 4), band(1, 3)],
    },
  );
}

function errors({ summary: { independence, evolution } }: RunView): Content {
  const { matrix, errorCorrelation, agents, effectiveAgents } = independence;
  const chart = matrixChart(matrix.agents.slice(0, MOST_IN_MATRIX), (row, column) => matrix.correlations[row][column]);
  if (effectiveAgents === null || chart.cells.length === 0) return false;
  const caption = prose(
    `Errors correlate at ${figure(errorCorrelation, 2)} on average, so ${figure(agents, 0)} agents are worth ${figure(effectiveAgents, 1)} independent ones.`,
    "A cell is the correlation of two agents' errors: at 1 they always err together, and below 0 they err apart.",
    evolution.births > 0 && "Where two lives barely overlapped, the cell is mostly chance.",
    matrix.agents.length > MOST_IN_MATRIX && `These are the ${MOST_IN_MATRIX} that answered most.`,
  );
  return chartFigure("Who errs together", caption, chart);
}

/** Everyone, or else the highest rated survivors with their nearest ancestors. Children follow their parent. */
export function familyOrder(lineage: readonly Ancestor[], most: number): Ancestor[] {
  const byId = new Map(lineage.map((agent) => [agent.id, agent]));
  const drawn = new Set(lineage.length <= most ? lineage : survivorsOf(lineage).slice(0, most / 4));
  for (const { parents } of drawn) {
    const parent = byId.get(parents[0]);
    if (parent && drawn.size < most) drawn.add(parent);
  }
  const children = new Map<Ancestor | undefined, Ancestor[]>();
  for (const agent of lineage.filter((agent) => drawn.has(agent))) {
    const parent = byId.get(agent.parents[0]);
    entryOf(children, parent && drawn.has(parent) ? parent : undefined, () => []).push(agent);
  }
  const below = (parent?: Ancestor): Ancestor[] =>
    (children.get(parent) ?? []).flatMap((child) => [child, ...below(child)]);
  return below();
}

function lineageFigure({ summary: { evolution }, traces }: RunView): Content {
  if (evolution.births + evolution.deaths === 0) return false;
  const family = familyOrder(evolution.lineage, MOST_LIVES);
  const lives: LineageChart["lives"] = family.map((agent) => {
    const { id, born, died, alive, parents, asked } = agent;
    const end = died ? Math.min(asked?.last ?? died.at, traces.span) : traces.span;
    const parent = family.findIndex((other) => other.id === parents[0]);
    return {
      name: id,
      from: born ? Math.min((asked?.first ?? Infinity) - 1, end) : 0,
      to: end,
      alive,
      parent: parent < 0 ? undefined : parent,
      note: fateOf(agent),
    };
  });
  const caption = prose(
    "Each line spans the questions that an agent was asked, and branches from its parent's.",
    family.length < evolution.lineage.length &&
      `Of ${counted(evolution.lineage.length, "agent")}, these are the highest rated survivors and their nearest ancestors.`,
  );
  return chartFigure("Lineage", caption, {
    kind: "lineage",
    lives,
    key: [
      { name: "Alive at the end", tone: "blue" },
      { name: "Ended", tone: "grey" },
    ],
  });
}

function holdout({ summary: { evolution }, manifest }: RunView): Content {
  if (!evolution.holdout?.questions) return false;
  const { questions, founders, evolved, verdict, agents } = evolution.holdout;
  const [title, finding] = headlined(verdict.sentence);
  return html`<figure><h3>${title}</h3>
    ${scoreTable(`On ${counted(questions, "held-out question")}`, [
      ["Founders", founders],
      ["Evolved", evolved],
    ])}
    ${note(finding)}<div class="note">Founders: ${nameList(manifest.founders.map(({ id }) => id))}</div>
    <div class="note">Evolved: ${nameList(agents)}</div></figure>`;
}

function robustness({ summary: { evolution } }: RunView): Content {
  if (evolution.robustness.length === 0) return false;
  const text = ({ flipRate, probes }: FlipRate): string => `${percent(flipRate)} of ${whole(probes)}`;
  const rows = evolution.robustness.map(({ generation, reordered, perturbed }) => [
    generation,
    text(reordered),
    text(perturbed),
  ]);
  return html`<figure><h3>Robustness</h3>${longTable(["<Generation", "Options moved", "Idle sentence added"], rows)}
    ${note("How often the top option changed when the same question was put differently.")}</figure>`;
}

export function agentsChapter(view: RunView): Chapter | undefined {
  const { births, deaths, population, lineage, trials } = view.summary.evolution;
  if (lineage.length === 0) return undefined;
  const census =
    births + deaths > 0 &&
    `${counted(births, "birth")} and ${counted(deaths, "death")} left ${counted(population, "agent")} alive.`;
  return {
    title: "Agents",
    body: [
      lead(prose(census, trialsSentence(trials))),
      holdout(view),
      gallery(ratings(view), errors(view)),
      lineageFigure(view),
      agentsTable(view),
      trialsTable(view),
      robustness(view),
    ],
  };
}
