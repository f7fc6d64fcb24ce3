import type { Admission, Gate, Intake, Post, PostRecord, QueryRecord, Testimony } from "./board.ts";
import { deliver, type Exhibit } from "./exchange.ts";
import { shareFromTools } from "./intake.ts";
import { opinionsFor } from "./opinions.ts";
import { postOf } from "./posting.ts";
import { runQueries } from "./queries.ts";
import { type Seat, type Sitting, sentencesOf } from "./sitting.ts";
import type { Withdrawals } from "./trust.ts";

/** What happened between two rounds. */
export interface Minutes {
  posts: PostRecord[];
  queries: QueryRecord[];
  intakes: Intake[];
}

/** Each seat's post, and how much of it the gate admits. A seat that posts nothing is refused nothing. */
function offerPosts(sitting: Sitting, round: number, gate: Gate): { post?: Post; admission: Admission }[] {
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

/** Posts pass the gate. Evidence travels first, then tools are queried, and last come opinions. */
export async function holdRound(
  sitting: Sitting,
  round: number,
  gate: Gate,
  withdrawals: Withdrawals,
): Promise<Minutes> {
  const { settings, seats, network } = sitting;
  const isEvidenceFirst = settings.discussion === "evidence";
  const offers = offerPosts(sitting, round, gate);
  const exhibit = (seat: number, text: string): Exhibit => ({
    seat,
    testimony: { kind: seats[seat].held.get(text) ?? "evidence", text, author: seats[seat].agent, round },
  });

  const quoted = offers.flatMap(({ post, admission }, seat) =>
    admission && post?.quotations
      ? post.quotations.flatMap(({ text, verified }) => (verified ? exhibit(seat, text) : []))
      : [],
  );
  const facts = spread(sitting, quoted);

  const opinions = offers.map(({ post, admission }) =>
    admission === true && post?.belief ? { ...post, quotations: undefined } : undefined,
  );
  const watched = seats.map((seat, reader) => {
    const posts = opinionsFor(reader, opinions, network, settings.maxPosts);
    const withdrawn = withdrawals.get(seat.agent);
    seat.promised = withdrawn ? posts.filter(({ author }) => !withdrawn.has(author)) : posts;
    return posts;
  });

  const answered = await runQueries(sitting, round);
  const results = seats.map((): string[] => []);
  const published: Exhibit[] = [];
  for (const { seat, record } of answered) {
    observe(seats[seat], record);
    if (record.result !== undefined) results[seat].push(record.result);
    if (record.summary && isEvidenceFirst && offers[seat].admission) published.push(exhibit(seat, record.summary));
  }
  const summaries = spread(sitting, published);

  const intakes = seats.flatMap((seat, reader) => {
    const news = [...facts[reader], ...summaries[reader]];
    const intake = intakeOf(sitting, seat, news, results[reader]);
    // An agent weighs what is new for itself, before it learns what the others make of it.
    const isWeighing = isEvidenceFirst && intake !== undefined;
    seat.shown.push(isWeighing ? [] : seat.promised);
    for (const { author, belief } of isWeighing ? [] : watched[reader]) {
      const passed = !withdrawals.get(seat.agent)?.has(author) || seat.heard.get(author)?.passed === true;
      seat.heard.set(author, { belief, passed });
    }
    for (const { author } of news) seat.heard.set(author, { belief: seat.heard.get(author)?.belief, passed: true });
    return intake ?? [];
  });

  const posts = offers.flatMap(({ post, admission }): PostRecord[] => {
    if (!post || (admission === true && !post.quotations && !post.argument && !post.links)) return [];
    const { belief: _, ...said } = post;
    return [{ ...said, admission: admission === true ? undefined : admission }];
  });
  return { posts, queries: answered.map(({ record }) => record), intakes };
}
