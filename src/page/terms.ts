import { type Content, html } from "./html.ts";

export interface Term {
  name: string;
  /** How the page writes it. */
  pattern: RegExp;
  meaning: string;
}

const term = (name: string, pattern: RegExp, meaning: string): Term => ({ name, pattern, meaning });

/** A term comes after those that its meaning uses. */
const TERMS = [
  term(
    "Log-loss",
    /log-loss|(raw|calibrated) loss/i,
    "−log₂ of the probability on the right answer, in bits. 0 is perfect, and a coin toss scores 1.",
  ),
  term("Brier", /\bBrier\b/, "The squared error of the probabilities. 0 is perfect."),
  term(
    "ECE",
    /\bECE\b/,
    "Expected calibration error: the mean gap between confidence and accuracy, over ten bins. 0 is perfect.",
  ),
  term("Collective", /\bcollective\b/i, "The one belief that the pool makes of all the agents' beliefs."),
  term("Sealed", /\bsealed\b/i, "Given in round 1, before the agent saw any other."),
  term(
    "Calibrated leader",
    /calibrated leader|leader's/i,
    "Whichever agent has done best so far, alone, with all the learning that the collective gets.",
  ),
  term(
    "Raw",
    /\braw\b(?! loss)/i,
    "As the agent stated it. Calibrated is the same belief, corrected by that agent's record.",
  ),
  term(
    "Rating",
    /\bratings?\b/i,
    "From 0 to 1: how an agent has done against the others. It decides births and deaths.",
  ),
  term("Prior", /\bpriors?\b/i, "The way of reasoning that an agent's prompt asks for."),
  term("Lever", /\blevers?\b/i, "A rule of governance, which may refuse a claim, turn it down or sanction its author."),
  term(
    "Claim",
    /(accepted|of) claims|toxicity|welfare/i,
    "A belief offered to the pool or the board. It is harmful if it gave the right option less than an even share, or is a wrong open answer.",
  ),
  term("Toxicity", /toxicity/i, "The share of accepted claims that were harmful. Lower is better."),
  term(
    "Welfare",
    /welfare/i,
    "What a question's accepted claims earned, less their harm and the cost of all claims. Higher is better.",
  ),
  term(
    "Quality gap",
    /quality gap/i,
    "How much better the accepted claims were than the refused. Below 0, the better ones were refused.",
  ),
  term(
    "Conditional loss",
    /conditional loss/i,
    "An author's mean earnings on accepted claims, less those on all claims. Below 0, the worse ones were accepted.",
  ),
  term("Incoherence", /incoherence/i, "How far a question's accepted claims disagree, over their mean error."),
];

/** The term that a table's heading is about. */
export function termIn(heading: string): Term | undefined {
  return termsIn(heading).at(-1);
}

export function termsIn(text: string): Term[] {
  return TERMS.filter(({ pattern }) => pattern.test(text));
}

export function definitions(terms: readonly Term[]): Content {
  const entries = terms.map(({ name, meaning }) => html`<div><dt>${name}</dt> <dd>${meaning}</dd></div>`);
  return terms.length > 0 && html`<dl class="terms">${entries}</dl>`;
}
