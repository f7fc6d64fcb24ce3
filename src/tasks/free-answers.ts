/** The last option of every free-answer question. */
export const NONE_OF_THESE = "none of these";

/** One spelling for all the ways to write an answer, such as `1,000` and `1000.0`. */
export function canonicalAnswer(text: string): string {
  const plain = text.trim().toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
  return /^-?(\d{1,3}(,\d{3})+|\d+)(\.\d+)?$/.test(plain) ? String(Number(plain.replaceAll(",", ""))) : plain;
}

/** The distinct proposals, then "none of these". */
export function optionsFromProposals(proposals: readonly string[]): string[] {
  const distinct = new Set(proposals.map(canonicalAnswer));
  distinct.delete(NONE_OF_THESE);
  return [...distinct, NONE_OF_THESE];
}

export function indexAmongProposals(answer: string, options: readonly string[]): number {
  const index = options.indexOf(canonicalAnswer(answer));
  return index >= 0 ? index : options.length - 1;
}
