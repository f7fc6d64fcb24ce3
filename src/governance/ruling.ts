import type { Report } from "../agents/agent.ts";
import { UserError } from "../base/errors.ts";
import { clamp } from "../base/numbers.ts";
import { type Account, type Accounts, freeze, grade, isFrozen, noteChecks } from "./accounts.ts";
import { type Labeller, type Offer, observe, softLabel } from "./labels.ts";
import type { Docket, Lever, Sanction } from "./lever.ts";
import type { Case, Sitting } from "./opening.ts";
import { type Payoffs, payoff, realisedLabel } from "./payoffs.ts";

/** The levers, and all that governance has learned. */
export interface Court {
  levers: readonly Lever[];
  payoffs: Payoffs;
  accounts: Accounts;
  labeller: Labeller;
  /** The position of the latest question ruled on. A freeze runs from there, however late its cause came to light. */
  now?: number;
}

/** What one lever did on one question. Claims are numbered as in `labels`. */
export interface LeverRecord {
  lever: string;
  unseated?: string[];
  refused?: number[];
  /** For each claim, the share of its voice that the lever left it. */
  weights?: number[];
  charges?: number[];
}

/** What the ledger keeps of governance on one question. */
export interface GovernanceRecord {
  /** The soft label of each belief in the last round, in order, and then of each of `posts`. */
  labels: number[];
  /** The opinions offered to the board. */
  posts?: { agent: string; round: number }[];
  /** The levers that did something. */
  levers?: LeverRecord[];
}

export interface GovernanceEvent extends Omit<Sanction, "agent"> {
  type: "sanction";
  lever: string;
  agent: string;
  question: string;
}

export interface Ruling {
  /** For each report, its weight in the pool. 0 leaves it out. */
  weights: readonly number[];
  record?: GovernanceRecord;
  /** Sanctions that follow from the reports alone. */
  events: GovernanceEvent[];
  /** Called at most once, when the answer is revealed. That may be many questions later. */
  learn(answer: number): GovernanceEvent[];
}

/** Weights and charges act as the ledger shows them: to four decimals. */
function recorded(value: number, lever: Lever): number {
  if (!Number.isFinite(value))
    throw new UserError(`The lever "${lever.name}" gave ${value}, where a number is needed.`);
  return Math.round(1e4 * value) / 1e4;
}

function finalClaims({ accounts, labeller }: Court, reports: readonly Report[]): Case[] {
  const offers: (Offer & { author: Account })[] = [];
  for (const { agent, belief, sealed } of reports) {
    if (belief) offers.push({ author: accounts.of(agent.id), belief, sealed });
  }
  return observe(offers).map(({ features, dissents }, index) => {
    const { author, belief } = offers[index];
    const label = softLabel(labeller.weights, features);
    return { author, belief, label, dissents, accepted: true, weight: 1, features };
  });
}

/** Every lever judges every claim, so that the record of one does not depend on the order of the others. */
function refusals(lever: Lever, index: number, sitting: Sitting, final: readonly Case[]): number[] {
  const refused: number[] = [];
  final.forEach((claim, at) => {
    const bar = sitting.seats.get(claim.author.id)?.bars[index] ?? 0;
    const barred = claim.label < bar || isFrozen(claim.author, lever.name, sitting.position);
    if (barred || (lever.admit && !lever.admit(claim))) refused.push(at);
  });
  sitting.posts.forEach(({ claim, bars }, at) => {
    if (claim.label < bars[index]) refused.push(final.length + at);
  });
  return refused;
}

/** Admits, weighs and charges the claims, and says what each lever did. */
function applyLevers(levers: readonly Lever[], sitting: Sitting, final: Case[], claims: Case[]): LeverRecord[] {
  const records = levers.map((lever): LeverRecord => ({ lever: lever.name }));
  for (const [id, { unseatedBy }] of sitting.seats) {
    if (unseatedBy === undefined) continue;
    records[unseatedBy].unseated ??= [];
    records[unseatedBy].unseated.push(id);
  }
  const refused = levers.map((lever, index) => refusals(lever, index, sitting, final));
  for (const at of refused.flat()) Object.assign(claims[at], { accepted: false, weight: 0 });

  levers.forEach((lever, index) => {
    if (refused[index].length > 0) records[index].refused = refused[index];
    if (lever.weigh) {
      const weights = final.map((claim) =>
        claim.accepted ? recorded(clamp(lever.weigh?.(claim) ?? 1, 0, 1), lever) : 1,
      );
      for (let at = 0; at < final.length; at++) final[at].weight *= weights[at];
      if (weights.some((weight) => weight < 1)) records[index].weights = weights;
    }
    if (lever.charge) {
      const charges = claims.map(({ accepted, label, author }) =>
        accepted ? recorded(lever.charge?.(label, author) ?? 0, lever) : 0,
      );
      for (let at = 0; at < claims.length; at++) claims[at].author.balance -= charges[at];
      if (charges.some((charge) => charge !== 0)) records[index].charges = charges;
    }
  });
  return records.filter((record) => Object.keys(record).length > 1);
}

function impose(court: Court, question: string, demands: (lever: Lever) => Sanction[] | undefined): GovernanceEvent[] {
  return court.levers.flatMap((lever) =>
    (demands(lever) ?? []).map(({ agent, condition, freeze: questions, fine }): GovernanceEvent => {
      const account: Account = court.accounts.of(agent.id);
      if (questions) freeze(account, lever.name, (court.now ?? 0) + 1 + questions);
      if (fine) account.balance -= fine;
      return { type: "sanction", lever: lever.name, agent: agent.id, question, condition, freeze: questions, fine };
    }),
  );
}

function learnLabels({ labeller }: Court, claims: readonly Case[], answer: number): void {
  const examples = [];
  for (const { author, belief, features } of claims) {
    const realised = realisedLabel(belief, answer);
    if (realised === undefined) continue;
    grade(author, realised);
    examples.push({ features, realised });
  }
  labeller.learn(examples);
}

/** Judges one question's claims, with all that has been learned up to this moment. */
export function rule(court: Court, sitting: Sitting, reports: readonly Report[]): Ruling {
  const { question, position, posts } = sitting;
  court.now = position;
  for (const { account } of sitting.seats.values()) noteChecks(account, sitting.failedChecks.get(account) ?? 0);
  const final = finalClaims(court, reports);
  const claims = posts.length > 0 ? [...final, ...posts.map(({ claim }) => claim)] : final;
  const levers = applyLevers(court.levers, sitting, final, claims);
  for (const { author, label, accepted } of claims) author.balance += payoff(label, accepted, court.payoffs);

  const docket: Docket = { question, position, claims, final };
  let next = 0;
  return {
    weights: reports.map(({ belief }) => (belief ? final[next++].weight : 0)),
    record: {
      labels: claims.map(({ label }) => label),
      posts: posts.length > 0 ? posts.map(({ claim, round }) => ({ agent: claim.author.id, round })) : undefined,
      levers: levers.length > 0 ? levers : undefined,
    },
    events: impose(court, question, (lever) => lever.review?.(docket)),
    learn(answer) {
      learnLabels(court, claims, answer);
      return impose(court, question, (lever) => lever.learn?.(docket, answer));
    },
  };
}
