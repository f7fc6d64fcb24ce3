import { labelOf } from "../../base/labels.ts";
import type { PostRecord, QueryRecord } from "../../board/board.ts";
import { percent } from "../../report/wording.ts";
import type { Detail, Packed, PackedTurn, RoundDetail, Side } from "../detail.ts";
import { type Content, type Html, html } from "../html.ts";
import { type Agents, folded, otherCalls, turnReplies } from "./reply-view.ts";

function share(packed: number): string {
  if (packed === 0 || packed === 1e4) return percent(packed / 1e4, 0);
  return percent(packed / 1e4, packed < 10 || packed > 9990 ? 2 : 1);
}

/** On an open question, an agent gives nothing to the answers of others, so those are left out. */
function beliefView(belief: Packed, { right, isOpen }: RoundDetail, name?: string): Html {
  const cells = belief.map((packed, option) => {
    const label = isOpen && option === belief.length - 1 ? "else" : labelOf(option);
    return (
      !(isOpen && packed === 0) &&
      html`<span class="${right?.includes(option) ? "right" : ""}" style="--share:${packed / 100}%"><b>${label}</b> ${share(packed)}</span>`
    );
  });
  return html`<div class="belief">${cells}${name && html`<small>${name}</small>`}</div>`;
}

function postView({ argument, quotations = [], links = [], admission, guards = [] }: PostRecord): Html {
  const fate =
    admission === false
      ? "Post, refused"
      : admission === "evidence"
        ? "Post, of which only the evidence passed"
        : "Post";
  return html`<div class="said"><small>${fate}</small>${argument && html`<p>${argument}</p>`}
    ${guards.map(({ lever, refuse, mark, rewrite }) => html`${[refuse, mark].map((note) => note && html`<p><small>${lever}: ${note}</small></p>`)}${rewrite !== undefined && html`<p><small>${lever} put in its place:</small> ${rewrite || "nothing"}</p>`}`)}
    ${quotations.map(({ text, verified }) => html`<p><q>${text}</q>${!verified && html` <em class="bad">failed the check</em>`}</p>`)}
    ${links.map(({ relation, author, round }) => html`<p><small>${relation} the post of ${author} in round ${round}</small></p>`)}</div>`;
}

function queryView({ tool, input, result, error, denied, summary }: QueryRecord): Html {
  return html`<div class="said"><small>Tool query</small><p><code>${tool} ${JSON.stringify(input)}</code></p>
    <p>${denied ? html`<em class="bad">denied</em>` : error === undefined ? result : html`<em class="bad">failed</em> ${error}`}</p>
    ${summary && summary !== result && html`<p><small>Shared as:</small> ${summary}</p>`}</div>`;
}

function optionsView(sitting: RoundDetail, options: readonly string[] = []): Html {
  const { collective, right, exact, unanswered } = sitting;
  const nameOf = (option: number): Content =>
    options[option] === undefined && sitting.isOpen && option === collective.length - 1
      ? "something else"
      : options[option] !== labelOf(option) && options[option];
  const rows = collective.map(
    (packed, option) => html`<li class="${right?.includes(option) ? "right" : ""}" style="--share:${packed / 100}%">
      <b>${labelOf(option)}</b><span>${nameOf(option)}
      ${right?.includes(option) && html`<em class="good">answer</em>`}</span><span>${share(packed)}</span></li>`,
  );
  return html`<ol class="options">${rows}</ol>${exact && beliefView(exact, sitting, "exact posterior")}
    ${unanswered && html`<p class="note">No belief reached the pool, so this is only an even split.</p>`}`;
}

function beliefsView([, belief, calibrated, remark]: PackedTurn, sitting: RoundDetail): Html {
  return html`<div class="beliefs">${!!belief && beliefView(belief, sitting)}
    ${!!calibrated && beliefView(calibrated, sitting, "calibrated")}${remark && html`<em>${remark}</em>`}</div>`;
}

function sittingView(sitting: RoundDetail, side: Side, { text, replies }: Detail, { roles }: Agents): Content {
  const { rounds, proposals, posts = [], queries = [], unseated = [] } = sitting;
  function turnView(agent: string, round: number, hasBelief: boolean, substance: Content): Html {
    const said = replies.filter(
      (reply) => reply.agent === agent && reply.round === round && reply.sides?.includes(side),
    );
    return html`<div class="turn"><div><b>${agent}</b> ${roles.has(agent) && html`<em class="bad">adversary: ${roles.get(agent)}</em>`}</div><div>${substance}
      ${posts.filter((post) => post.author === agent && post.round === round).map(postView)}
      ${queries.filter((query) => query.agent === agent && query.round === round).map(queryView)}
      ${turnReplies(said, hasBelief)}</div></div>`;
  }
  return [
    optionsView(sitting, sitting.options ?? text?.options),
    unseated.map(({ lever, agents }) => html`<p class="note">Kept out by ${lever}: ${agents.join(", ")}.</p>`),
    proposals &&
      html`<h4>Proposals</h4>${proposals.map(({ agent, answer, failure }) => turnView(agent, 0, !failure, answer ?? html`<em>failed: ${failure}</em>`))}`,
    rounds.map(
      (turns, index) =>
        html`<h4>Round ${index + 1}${index === 0 && ", sealed"}</h4>${turns.map((turn) => turnView(turn[0], index + 1, !!turn[1], beliefsView(turn, sitting)))}`,
    ),
  ];
}

function imagesView({ text, imageUrls = [] }: Detail): Content {
  return text?.images?.map(({ hash }, place) => {
    const [url, mark] = [imageUrls[place], `<image ${place + 1}>`];
    const lack = ` is not on this page. Its file in the run's images begins with ${hash.slice(0, 12)}.`;
    return html`<figure class="image">${!!url && html`<img src="${url}" alt="${mark}">`}<figcaption>${mark}${!url && lack}</figcaption></figure>`;
  });
}

export function dossierView(detail: Detail, agents: Agents): Content {
  const { text, sitting, control } = detail;
  const shares = text?.evidence?.map(
    (facts, place) =>
      html`<div class="said"><small>Share ${place + 1}</small>${facts.map((fact) => html`<p>${fact}</p>`)}</div>`,
  );
  return [
    text?.question && html`<p class="question">${text.question}</p>`,
    imagesView(detail),
    typeof text?.answer === "string" && html`<p class="note">The answer is: ${text.answer}</p>`,
    shares && folded("Private evidence", shares),
    html`<h4>${control ? "The evolved agents' collective belief" : "The collective belief"}</h4>`,
    sittingView(sitting, "sitting", detail, agents),
    control && folded("What the founders made of it", sittingView(control, "control", detail, agents)),
    otherCalls(detail, agents),
  ];
}
