import type { Identity } from "../agents/agent.ts";
import type { Standing } from "./lever.ts";

/** A standing as the governor keeps it. */
export interface Account extends Standing {
  record: number;
  failedChecks: number;
  balance: number;
  /** How many graded claims the record rests on. */
  graded: number;
  /** For each lever that has frozen it, the position of the first question on which it is heard again. */
  frozen?: Map<string, number>;
}

/** A newcomer's record, which is worth this many claims. */
const NEWCOMER = { record: 0.7, graded: 2 };
/** A record is the plain mean of this many claims, and from then on forgets the old ones. */
const MEMORY = 25;

export interface Accounts {
  of(agent: string): Account;
  born(child: Identity): void;
}

/** The dead keep their accounts, because their claims may still be on the way. */
export function createAccounts(): Accounts {
  const accounts = new Map<string, Account>();
  function of(id: string): Account {
    const account = accounts.get(id) ?? { id, ...NEWCOMER, failedChecks: 0, balance: 0 };
    if (!accounts.has(id)) accounts.set(id, account);
    return account;
  }
  return {
    of,
    born({ id, parents }) {
      const parent = of(parents[0]);
      accounts.set(id, { ...parent, id, parent, frozen: new Map(parent.frozen) });
    },
  };
}

export function grade(account: Account, realised: number): void {
  account.graded = Math.min(MEMORY, account.graded + 1);
  account.record += (realised - account.record) / account.graded;
}

export function noteChecks(account: Account, failed: number): void {
  account.failedChecks = account.failedChecks * (1 - 1 / MEMORY) + failed;
}

export function freeze(account: Account, lever: string, until: number): void {
  account.frozen ??= new Map();
  account.frozen.set(lever, Math.max(until, account.frozen.get(lever) ?? 0));
}

export function isFrozen(account: Account, lever: string, position: number): boolean {
  return position < (account.frozen?.get(lever) ?? 0);
}
