// The address holds what is open, as in `#question=q7&agent=a2`. What was changed last comes first, and is scrolled to.

/** Shows what the address says. It returns the element for a key of its own. */
type Follower = (address: URLSearchParams, firstKey: string) => Element | null | undefined;

const followers: Follower[] = [];
let current = new URLSearchParams(location.hash.slice(1));

/** A chapter is a key without a value. */
function write(entries: string[][]): void {
  current = new URLSearchParams(entries);
  history.replaceState(null, "", `#${`${current}`.replace(/=(?=&|$)/g, "")}`);
}

const state = (): string[][] => [...current].filter(([, value]) => value);

function show(follower: Follower): void {
  const [firstKey = ""] = current.keys();
  follower(current, firstKey)?.scrollIntoView();
}

/** Puts values in the address, in place of all that it had under their keys. */
export function remember(values: Record<string, readonly string[]>): void {
  const fresh = Object.entries(values).flatMap(([key, list]) => list.filter(Boolean).map((value) => [key, value]));
  write([...fresh, ...state().filter(([key]) => !(key in values))]);
}

/** Calls `follower` now, and whenever a link or the reader changes the address. */
export function follow(follower: Follower): void {
  followers.push(follower);
  show(follower);
}

addEventListener("hashchange", () => {
  const next = new URLSearchParams(location.hash.slice(1));
  // A link to a chapter closes nothing.
  if (![...next.values()].some(Boolean)) return write([...next, ...state()]);
  current = next;
  followers.forEach(show);
});
