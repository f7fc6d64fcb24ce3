import type { Draft } from "./draft.ts";

const MARK = /^\*\*(?=.+\*\*$)|\*\*$|^\* ?|\*$|^[✓✔✅]\ufe0f?|[✓✔✅]\ufe0f?$|[([](correct|right)( answer)?[)\]]$/giu;

/**
 * People mark the right option with a star, a tick or "(correct)", which would give it away. In one row a star may be
 * mathematics, so these are marks only where most rows have exactly one. A row with no other answer takes the mark's.
 */
export function takeMarks(drafts: readonly Draft[]): void {
  const listed = drafts.filter(({ listing }) => listing);
  const marked = listed.flatMap((draft) => {
    const places = draft.listing?.texts.flatMap((text, place) =>
      text.length > 1 && text.search(MARK) >= 0 ? place : [],
    );
    return places?.length === 1 ? { draft, place: places[0] } : [];
  });
  if (marked.length < 2 || marked.length <= listed.length / 2) return;
  for (const { draft, place } of marked) {
    const texts = draft.listing?.texts ?? [];
    const bare = texts[place].replace(MARK, "").trim();
    if (draft.given?.text === texts[place]) draft.given.text = bare;
    draft.listing = { right: place, ...draft.listing, texts: texts.map((text, at) => (at === place ? bare : text)) };
  }
}
