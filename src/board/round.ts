import type { Admission, Gate, Intake, Post, PostRecord, QueryRecord, Testimony } from "./board.ts";
import { deliver, type Exhibit } from "./exchange.ts";
import { shareFromTools } from "./intake.ts";
import { opinionsFor } from "./opinions.ts";
import { postOf } from "./posting.ts";
import { runQueries } from "./queries.ts";
import { type Seat, type Sitting, sentencesOf } from "./sitting.ts";

/** What happened between two rounds. */
export interface Minutes {
  posts: PostRecord[];
  queries: QueryRecord[];
  intakes: Intake[];
}

/** A seat's post, and how much of it the gate admits. A seat that posts nothing is refused nothing. */
interface Offer {
  post?: Post;
  admission: Admission;
}

function offerPosts(sitting: Sitting, round: number, gate: Gate): Offer[] {
  const posts = sitting.seats.map((seat) => postOf(sitting, seat, round));
  const admissions = gate(posts.filter((post) => post !== undefined));
  let next = 0;
  return posts.map((post) => ({ post, admission: post ? admissions[next++] : true }));
}

function spread({ settings, seats, network }: Sitting, exhibits: readonly Exhibit[]): Testimony[][] {
  for (const { seat, testimony } of exhibits) seats[seat].unposted.delete(testimony.text);
  const isComplete = !settings.promises && settings.topology === "everyone";
  return deliver(exhibits, seats, { network, isComplete, maxFacts: settings.maxFacts });
}

/** A raw result goes to its caller alone, who then holds the summary as it would a fact. */
function observe(seat: Seat, { tool, input, result, error, summary }: QueryRecord): void {
  seat.observations = [...seat.observations, { tool, input, result, error }];
  if (summary) seat.held.set(summary, "result");
}

function intakeOf(
  { question }: Sitting,
  seat: Seat,
  news: readonly Testimony[],
  results: string[],
): Intake | undefined {
  if (news.length + results.length === 0) return undefined;
  const textsOf = (kind: Testimony["kind"]): string[] =>
    news.filter((item) => item.kind === kind).map(({ text }) => text);
  const known = (): string[] => sentencesOf(seat);
  return {
    agent: seat.agent,
    fromTools: shareFromTools(question, known, textsOf("evidence"), [...textsOf("result"), ...results]),
  };
}

function exhibitOf({ seats }: Sitting, seat: number, text: string, round: number): Exhibit {
  const { held, agent: author } = seats[seat];
  return { seat, testimony: { kind: held.get(text) ?? "evidence", text, author, round } };
}

/** Returns, for each seat, the facts that were new to it. */
function shareEvidence(sitting: Sitting, offers: readonly Offer[], round: number): Testimony[][] {
  const exhibits = offers.flatMap(({ post, admission }, seat) => {
    const verified = admission ? (post?.quotations?.filter(({ verified }) => verified) ?? []) : [];
    return verified.map(({ text }) => exhibitOf(sitting, seat, text, round));
  });
  return spread(sitting, exhibits);
}

/** Settles which opinions each seat may read. A reader still watches the authors that it no longer accepts. */
function promiseOpinions({ settings, seats, network, withdrawals }: Sitting, offers: readonly Offer[]): void {
  const opinions = offers.map(({ post, admission }) =>
    admission === true && post?.belief ? { ...post, quotations: undefined } : undefined,
  );
  seats.forEach((seat, reader) => {
    const withdrawn = withdrawals.get(seat.agent);
    seat.watched = opinionsFor(reader, opinions, network, settings.maxPosts);
    seat.promised = withdrawn ? seat.watched.filter(({ author }) => !withdrawn.has(author)) : seat.watched;
  });
}

/** Returns the audit trail and, for each seat, its own raw results and the summaries that were new to it. */
async function useTools(sitting: Sitting, offers: readonly Offer[], round: number) {
  const { settings, seats } = sitting;
  const answered = await runQueries(sitting, round);
  const results = seats.map((): string[] => []);
  const exhibits: Exhibit[] = [];
  for (const { seat, record } of answered) {
    observe(seats[seat], record);
    if (record.result !== undefined) results[seat].push(record.result);
    const isPublished = settings.discussion === "evidence" && offers[seat].admission;
    if (isPublished && record.summary) exhibits.push(exhibitOf(sitting, seat, record.summary, round));
  }
  return { queries: answered.map(({ record }) => record), results, summaries: spread(sitting, exhibits) };
}

/** Shows a seat the opinions promised to it, unless they are held back, and notes whom it has heard. */
function show({ withdrawals }: Sitting, seat: Seat, news: readonly Testimony[], isHeldBack: boolean): void {
  const { agent, heard } = seat;
  seat.shown.push(isHeldBack ? [] : seat.promised);
  for (const { author, belief } of isHeldBack ? [] : seat.watched) {
    heard.set(author, { belief, passed: !withdrawals.get(agent)?.has(author) || heard.get(author)?.passed === true });
  }
  for (const { author } of news) heard.set(author, { belief: heard.get(author)?.belief, passed: true });
}

function recordOf({ post, admission }: Offer): PostRecord[] {
  if (!post || (admission === true && !post.quotations && !post.argument && !post.links)) return [];
  const { belief: _, ...said } = post;
  return [{ ...said, admission: admission === true ? undefined : admission }];
}

/** Posts pass the gate. Evidence travels first, then tools are queried, and last come opinions. */
export async function holdRound(sitting: Sitting, round: number, gate: Gate): Promise<Minutes> {
  const offers = offerPosts(sitting, round, gate);
  const facts = shareEvidence(sitting, offers, round);
  promiseOpinions(sitting, offers);
  const { queries, results, summaries } = await useTools(sitting, offers, round);
  const intakes = sitting.seats.flatMap((seat, place) => {
    const news = [...facts[place], ...summaries[place]];
    const intake = intakeOf(sitting, seat, news, results[place]);
    // An agent weighs what is new for itself, before it learns what the others make of it.
    show(sitting, seat, news, sitting.settings.discussion === "evidence" && intake !== undefined);
    return intake ?? [];
  });
  return { posts: offers.flatMap(recordOf), queries, intakes };
}
