// How figures are written, in the terminal and on the page alike.

/** A mean over nothing shows as n/a. */
export function figure(value: number | null | undefined, digits = 3): string {
  return value === null || value === undefined ? "n/a" : value.toFixed(digits);
}

export function signed(value: number | null, digits = 3): string {
  return (value !== null && value >= 0 ? "+" : "") + figure(value, digits);
}

export function percent(share: number | null | undefined, digits = 1): string {
  return share === null || share === undefined ? "n/a" : `${(100 * share).toFixed(digits)}%`;
}

export function dollars(costUsd: number): string {
  return `$${costUsd.toFixed(costUsd > 0 && costUsd < 0.1 ? 4 : 2)}`;
}

export function whole(count: number): string {
  return count.toLocaleString("en-US");
}

export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Joins the sentences that apply. */
export function prose(...sentences: (string | false | undefined)[]): string {
  return sentences.filter(Boolean).join(" ");
}
