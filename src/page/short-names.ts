/** How many items all the lists start with. It leaves each at least one. */
function sharedStart(lists: readonly string[][]): number {
  const isShared = (place: number): boolean =>
    lists.every((list) => place < list.length - 1 && list[place] === lists[0][place]);
  let count = 0;
  while (isShared(count)) count += 1;
  return count;
}

/** Leaves out the words that all the names start or end with, but for so many on each side of the rest. */
function withoutSharedEnds(names: readonly string[], kept: number): string[] {
  const words = names.map((name) => name.split(/(?<=[\s,:/_-])/));
  const first = sharedStart(words);
  const last = sharedStart(words.map((list) => list.slice(first).reverse()));
  const [start, end] = [first, last].map((count) => Math.max(0, count - kept));
  const coreOf = (list: string[]): string =>
    list
      .slice(start, list.length - end)
      .join("")
      .trim();
  return words.map((list) => `${start ? "…" : ""}${coreOf(list)}${end ? "…" : ""}`);
}

/** Of names that look the same once they are cut short. */
function toldApart(names: readonly string[], fit: (name: string) => string): string[] {
  const forms = [2, 1, 0].map((kept) => withoutSharedEnds(names, kept));
  const whole = forms.find((cores) => cores.every((core) => fit(core) === core));
  const cores = forms[2];
  return whole ?? (cores[0].length < names[0].length ? shortNames(cores, fit) : cores.map(fit));
}

/** The places of each set of names that differ, and have the same short form. */
function clashesIn(names: readonly string[], short: readonly string[]): number[][] {
  return [...new Set(short)]
    .map((text) => [...names.keys()].filter((place) => short[place] === text))
    .filter((places) => places.some((place) => names[place] !== names[places[0]]));
}

/** Cuts names short with `fit`. Those that would look the same keep the words in which they differ, or get a number. */
export function shortNames(names: readonly string[], fit: (name: string) => string): string[] {
  const short = names.map(fit);
  for (const places of clashesIn(names, short)) {
    const alike = places.map((place) => names[place]);
    const apart = toldApart(alike, fit);
    for (const [at, place] of places.entries()) short[place] = apart[at];
  }
  for (const place of clashesIn(names, short).flat()) short[place] = fit(`${place + 1}. ${names[place]}`);
  return short;
}
