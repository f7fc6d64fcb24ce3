import { intervalText, survivorsOf } from "../../report/evolution.ts";
import type { Ancestor } from "../../report/lineage.ts";
import { counted, figure, percent, prose, whole } from "../../report/wording.ts";
import { type Content, html } from "../html.ts";
import { longTable, note } from "../parts.ts";
import { heritageView } from "./heritage.ts";
import { type RunView, rolesOf } from "./view.ts";

const MOST_LISTED = 500;
const HEADINGS = [
  "<Agent",
  "Rating",
  "Questions",
  "Raw loss",
  "Calibrated loss",
  "Raw ECE",
  "Calibrated ECE",
  "Accuracy",
];

export function fateOf({ died, rating }: Ancestor): string {
  return died ? `ended at question ${whole(died.at)} (${died.cause})` : `alive, rated ${figure(rating, 2)}`;
}

/** A model that rewrites a prior has been shown questions, and its words pass on to later priors. */
function hidesPriors({ hasText, summary: { evolution } }: RunView): boolean {
  return (
    !hasText && [...evolution.lineage, ...evolution.trials.children].some(({ mutation }) => mutation === "rewritten")
  );
}

const byId = <Item extends { id: string }>(items: readonly Item[]): Map<string, Item> =>
  new Map(items.map((item) => [item.id, item]));

export function agentsTable(view: RunView): Content {
  const { lineage, holdout, deaths } = view.summary.evolution;
  const [scores, agents, roles] = [byId(view.summary.agents), byId(lineage), rolesOf(view)];
  const isHiding = hidesPriors(view);
  const hasModels = new Set(lineage.map(({ model }) => model)).size > 1;
  const listed = [...survivorsOf(lineage), ...lineage.filter(({ alive }) => !alive).reverse()].slice(0, MOST_LISTED);
  const rows = listed.map((agent) => {
    const { id, model, parents, mutation, alive, born, rating } = agent;
    const { questions = 0, raw, calibrated } = scores.get(id) ?? {};
    const about = [
      roles.has(id) && `adversary: ${roles.get(id)}`,
      hasModels && !model.endsWith(id) && model,
      born && `child of ${parents.join(" and ")}`,
      mutation,
      holdout?.agents.includes(id) && "on the holdout's evolved side",
      !alive && fateOf(agent),
    ];
    const name = raw ? html`<a href="#${`${new URLSearchParams({ agent: id })}`}">${id}</a>` : id;
    const heritage = heritageView(agent, born && agents.get(parents[0]), !(isHiding && born));
    return [
      html`<b>${name}</b> <small>${about.filter(Boolean).join(" · ")}</small>${heritage}`,
      html`${figure(rating, 2)}${agent.ratingInterval && html`<br><small>${intervalText(agent)}</small>`}`,
      raw ? whole(questions) : "n/a",
      ...[raw?.logLoss, calibrated?.logLoss, raw?.ece, calibrated?.ece].map((value) => figure(value)),
      percent(raw?.accuracy),
    ];
  });
  const remarks = prose(
    deaths > 0 && "The living come first.",
    lineage.some(({ ratingInterval }) => ratingInterval) && "Under each rating is its 95% interval.",
    "Scores are of sealed beliefs, on the questions that each agent was asked. A name leads to that agent's reliability.",
    lineage.some(({ born }) => born) && "A child's prior and traits are shown against its parent's.",
    lineage.some(({ traits }) => traits) &&
      "A simulated agent's skill is how clearly it sees the answer, and its sharpness is above 1 if it is overconfident.",
    isHiding &&
      "The children's priors are left out with the question text, as a model that had seen questions wrote them.",
    listed.length < lineage.length && `summary.json lists all ${counted(lineage.length, "agent")}.`,
  );
  return [longTable(HEADINGS, rows), note(remarks)];
}

export function trialsTable(view: RunView): Content {
  const { trials, lineage } = view.summary.evolution;
  if (trials.children.length === 0) return false;
  const [agents, showsPriors] = [byId(lineage), !hidesPriors(view)];
  const rows = trials.children.slice(-MOST_LISTED).map(({ id, parent, prior, questions, outcome, cause }) => {
    const heritage = heritageView({ prior, ...view.traces.tried.get(id) }, agents.get(parent), showsPriors);
    return [
      html`<b>${id}</b> <small>child of ${parent}${cause && ` · ${cause}`}</small>${heritage}`,
      whole(questions),
      outcome === "open" ? "undecided" : outcome,
    ];
  });
  return html`<figure><h3>Trials</h3>${longTable(["<Child", "Questions", "Outcome"], rows)}
    ${note("Each child answered graded questions that its rewrite had not seen, and was scored beside its parent.")}</figure>`;
}
