import { modelName } from "../../models/providers.ts";
import { counted, dollars, figure, percent, prose, whole } from "../../report/wording.ts";
import { LISTED_CHARACTERS } from "../archive.ts";
import type { Cast } from "../detail.ts";
import { type Content, html } from "../html.ts";
import { packed } from "../pack.ts";
import { type Chapter, facts, longTable, note, table } from "../parts.ts";
import { type RunView, rolesOf } from "./view.ts";

export function topicsChapter({ summary: { topics } }: RunView): Chapter | undefined {
  if (topics.length < 2) return undefined;
  const rows = topics.map(({ topic, questions, collective, calibratedLeader }) => [
    topic,
    whole(questions),
    figure(collective.logLoss),
    figure(calibratedLeader.logLoss),
    percent(collective.accuracy),
    figure(collective.ece),
  ]);
  return {
    title: "Topics",
    body: [
      longTable(["<Topic", "Questions", "Log-loss", "Leader's", "Accuracy", "ECE"], rows),
      note("The collective on each topic, the largest first. Small topics differ a good deal by chance."),
    ],
  };
}

function omissions({ summary: { questions }, archive: { details }, hasText }: RunView): Content {
  return [
    !hasText &&
      note(
        "This page was made without question text. It holds no question, option, evidence, post, tool query or reply.",
      ),
    details < questions &&
      html`<p class="caveats">This run is too large for one page. Every question is listed, but only the
      ${whole(details)} with the highest log-loss (expected, where there is no answer) open. For the other
      ${whole(questions - details)}, <code>credence export DIR --detail</code> prints every belief, ledger.jsonl holds
      the posts and tool queries, and journal.jsonl the replies.</p>`,
  ];
}

export function questionsChapter(view: RunView): Chapter | undefined {
  const { summary, archive, hasText } = view;
  if (summary.questions === 0) return undefined;
  const cast: Cast = {
    roles: [...rolesOf(view)],
    tried: summary.evolution.trials.children.flatMap(({ id, parent }) => [id, parent]),
  };
  const searched = hasText
    ? `Search covers ids, topics and the first ${LISTED_CHARACTERS} characters of each question.`
    : "Search covers ids and topics.";
  return {
    title: "Questions",
    body: html`${omissions(view)}<div class="controls">
      <input type="search" id="search" placeholder="Search ${counted(summary.questions, "question")}" aria-label="Search">
      <select id="filter" aria-label="Filter"><option value="">All questions</option></select>
      <select id="order" aria-label="Order"><option value="">Highest loss first</option>
      <option value="asked">In the order asked</option></select></div>
      <div id="listings" data-cast="${JSON.stringify(cast)}"></div><p class="more"><span id="tally" role="status"></span>
      <button type="button" id="more" hidden>Show more</button></p>
      ${note(prose(searched, "The page's address holds what is open, so it can be passed on.", summary.information.lockedIn.count > summary.information.lockedIn.questions.length && `Only the first ${summary.information.lockedIn.questions.length} that locked in are marked so.`))}`,
    data: (["listings", "contents", "parcels"] as const).map((name) => packed(name, archive[name])),
  };
}

function spending({ summary: { spendingByModel, reusedCalls, savedUsd } }: RunView): Content {
  if (spendingByModel.length === 0) return false;
  const rows = spendingByModel.map((bill) => [
    bill.model,
    ...[bill.modelCalls, bill.inputTokens, bill.cachedTokens, bill.outputTokens].map(whole),
    bill.unpricedCalls > 0 ? "unknown" : dollars(bill.costUsd),
  ]);
  return [
    table(["<Model", "Calls", "Tokens in", "Cached", "Tokens out", "Cost"], rows),
    note(
      reusedCalls > 0 &&
        `Earlier runs had paid for ${counted(reusedCalls, "more call")}, which saved ${dollars(savedUsd)}.`,
    ),
  ];
}

export function recordChapter(view: RunView): Chapter {
  const { settings, ownParts = [], task } = view.manifest;
  const { seed, pool, ask, evolution, governance, holdout, lag } = settings;
  const models = settings.models.map(modelName).join(", ");
  return {
    title: "Record",
    body: [
      facts({
        Models: models,
        Seed: seed,
        Pool: pool,
        Ask: ask,
        Evolution: evolution,
        Governance: governance,
        Holdout: holdout || false,
        Lag: lag,
        "A program's own parts": ownParts.join(", ") || false,
      }),
      spending(view),
      facts({
        "Task hash": html`<code>${task.hash}</code>`,
        "Ledger head": html`<code>${view.summary.ledgerHead}</code>`,
      }),
      note(
        html`run.json has every setting and prompt. <code>credence verify DIR</code> checks the run's folder against its ledger.`,
      ),
    ],
  };
}
