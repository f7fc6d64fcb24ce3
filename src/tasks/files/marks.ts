import type { Draft } from "./draft.ts";

const MARK = /^\*\*(?=.+\*\*$)|\*\*$|^\* ?|\*$|^[✓✔✅]\ufe0f?|[✓✔✅]\ufe0f?$|[([](correct|right)( answer)?[)\]]$/giu;

/** Enough rows to show a file's habit. */
const OPENING_ROWS = 200;

function markedPlace({ listing }: Draft): number | undefined {
  const marked = listing?.texts.filter((text) => text.length > 1 && text.search(MARK) >= 0);
  return marked?.length === 1 ? listing?.texts.indexOf(marked[0]) : undefined;
}

/**
 * People mark the right option with a star, a tick or "(correct)", which would give it away. In one row a star may be
 * mathematics, so these are marks only where most rows have exactly one. A row with no other answer takes the mark's.
 */
export function takeMarks(drafts: readonly Draft[]): void {
  const opening = drafts.filter(({ listing }) => listing).slice(0, OPENING_ROWS);
  const marked = opening.filter((draft) => markedPlace(draft) !== undefined);
  if (marked.length < 2 || marked.length <= opening.length / 2) return;
  for (const draft of drafts) {
    const { listing, given } = draft;
    const place = markedPlace(draft);
    if (!listing || place === undefined) continue;
    const bare = listing.texts[place].replace(MARK, "").trim();
    if (given?.text === listing.texts[place]) given.text = bare;
    draft.listing = { right: place, ...listing, texts: listing.texts.with(place, bare) };
  }
}
