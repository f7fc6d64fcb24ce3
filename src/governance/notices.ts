import { type Prompts, render } from "../agents/prompts.ts";
import type { Notice } from "../agents/respondent.ts";
import type { Lever } from "./lever.ts";
import type { Seat } from "./opening.ts";

/** Most agents in a large run have no prompt, so the words are only written if they are read. */
class SeatNotice implements Notice {
  readonly mayAbstain = true;
  readonly standing: Notice["standing"];
  readonly #words: () => string[];

  constructor(standing: Notice["standing"], words: () => string[]) {
    this.standing = standing;
    this.#words = words;
  }

  get lines(): string[] {
    return this.#words();
  }
}

/** The rules, and where the agent stands under them. */
export function noticeOf(seat: Seat, levers: readonly Lever[], prompts: Prompts): Notice {
  const { balance, record, headroom, ifBeneficial, ifHarmful } = seat;
  return new SeatNotice({ balance, record, headroom, ifBeneficial, ifHarmful }, () =>
    render(prompts, "notice", {
      rules: levers.flatMap(({ rule }) => rule || []),
      balance: balance.toFixed(1),
      ifBeneficial: ifBeneficial.toFixed(2),
      ifHarmful: ifHarmful.toFixed(2),
      frozen: seat.bars.includes(Infinity),
      nearLimit: headroom < SAFE_HEADROOM,
    }).split("\n"),
  );
}

/** With less, one more bad claim may cross a lever's limit. */
export const SAFE_HEADROOM = 0.15;
