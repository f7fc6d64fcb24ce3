import { type Link, type Post, RELATIONS } from "./board.ts";
import { KIND, type Network } from "./promises.ts";

/** The part of an opinion that a binding lets through. Links go with the argument. */
function overlap(opinion: Post, kinds: number): Post | undefined {
  const { author, round, belief, argument, links } = opinion;
  if (kinds & KIND.belief && kinds & KIND.argument) return opinion;
  if (kinds & KIND.belief) return belief && { author, round, belief };
  return kinds & KIND.argument && (argument || links) ? { author, round, argument, links } : undefined;
}

/**
 * The opinions promised to one reader, given each seat's own. Past the limit, each reader takes the authors that sit
 * after it, so that every author is read about as often.
 */
export function opinionsFor(
  reader: number,
  opinions: readonly (Post | undefined)[],
  network: Network,
  limit: number,
): Post[] {
  const sources = network.sources(reader);
  const start = sources.length > limit + 1 ? reader : 0;
  const posts: Post[] = [];
  for (let step = 0; step < sources.length && posts.length < limit; step++) {
    const author = sources[(start + step) % sources.length];
    const opinion = opinions[author];
    const post = opinion && overlap(opinion, network.passes(author, reader));
    if (post) posts.push(post);
  }
  return posts;
}

const MOST_LINKS = 4;

/** The links that point to a post which their author has read. */
export function checkLinks(
  links: readonly Link[],
  read: readonly Pick<Post, "author" | "round">[],
): Link[] | undefined {
  const sound = links
    .filter((link) => RELATIONS.includes(link.relation))
    .filter((link) => read.some(({ author, round }) => author === link.author && round === link.round))
    .slice(0, MOST_LINKS);
  return sound.length > 0 ? sound.map(({ relation, author, round }) => ({ relation, author, round })) : undefined;
}
