const packsNamed = (name: string): Element[] => [...document.querySelectorAll(`[data-pack="${name}"]`)];

function opened<Item>({ textContent }: Element): Promise<Item[]> {
  const bytes = Uint8Array.from(atob(textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** The items of one pack. */
export function unpack<Item>(name: string, place: number): Promise<Item[]> {
  return opened(packsNamed(name)[place]);
}

/** The items of every pack of that name. */
export async function unpackAll<Item>(name: string): Promise<Item[]> {
  return (await Promise.all(packsNamed(name).map(opened<Item>))).flat(1) as Item[];
}
