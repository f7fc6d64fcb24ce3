/** A spreadsheet runs a cell that starts with one of these, even in quotes or after spaces, unless an apostrophe leads. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;

/** Text that a spreadsheet shows, and never runs. */
export function withoutFormula(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}
