import { meanPool } from "../belief/pools.ts";
import type { Respondent } from "./respondent.ts";

/** After its sealed turn, an agent takes the mean of its own belief and those that it reads, and makes no call. */
export function averaging(respondent: Respondent): Respondent {
  return {
    ...respondent,
    respond(agent, view) {
      if (view.round === 1) return respondent.respond(agent, view);
      const beliefs = [view.previous, ...view.board.posts.map(({ belief }) => belief)].filter(
        (belief) => belief !== undefined,
      );
      return beliefs.length > 0
        ? { kind: "report", belief: meanPool(beliefs), calls: 0 }
        : { kind: "absent", calls: 0 };
    },
  };
}
