import { gzipSync } from "node:zlib";
import { type Html, html } from "./html.ts";

/** Characters of JSON in one pack. */
const PACK_SIZE = 250_000;

/** Gathers a long list into packs: JSON arrays, gzipped and in base 64, which the browser unpacks as it needs them. */
export interface Packer {
  /** Returns the number of the pack that the item goes into. */
  add(json: string): number;
  finish(): string[];
}

export function createPacker(): Packer {
  const packs: string[] = [];
  let [items, size]: [string[], number] = [[], 0];
  function close(): void {
    if (items.length > 0) packs.push(gzipSync(`[${items}]`, { level: 1 }).toString("base64"));
    [items, size] = [[], 0];
  }
  return {
    add(json) {
      if (size >= PACK_SIZE) close();
      items.push(json);
      size += json.length;
      return packs.length;
    },
    finish() {
      close();
      return packs;
    },
  };
}

export function packsOf(items: Iterable<unknown>): string[] {
  const packer = createPacker();
  for (const item of items) packer.add(JSON.stringify(item));
  return packer.finish();
}

export function packed(name: string, packs: readonly string[]): Html[] {
  return packs.map((pack) => html`<script type="text/plain" data-pack="${name}">${pack}</script>`);
}
