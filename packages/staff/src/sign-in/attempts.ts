import { type Db, writeTogether } from "@sexton/sqlite";
import { and, count, eq, gt, inArray, lte, notInArray, or, sql } from "drizzle-orm";
import { digest } from "../secrets.ts";
import { signInAttempts as windows } from "./schema.ts";

const WINDOW_MS = 5 * 60_000;
const MOST_WINDOWS = 10_000;

/**
 * Failed sign-ins allowed in a window. The tightest limit is on one account from one address, so that a stranger
 * can't lock someone out with five guesses; the others stop guessing that is spread over accounts or addresses.
 */
const LIMITS = [
  { most: 5, key: (account: string, address: string) => `pair ${address} ${account}` },
  { most: 25, key: (account: string) => `account ${account}` },
  { most: 30, key: (_account: string, address: string) => `address ${address}` },
];

export type Admission =
  { admitted: true; succeeded(): void } | { admitted: false; waitMs: number; firstRefusal: boolean };

/** Counted in the staff file, so that a restart gives nobody more guesses. */
export class SignInAttempts {
  readonly #db: Db;
  readonly #mostWindows: number;

  constructor(db: Db, mostWindows = MOST_WINDOWS) {
    this.#db = db;
    this.#mostWindows = mostWindows;
  }

  /** An attempt counts as failed until it succeeds, so that guesses sent all at once are limited too. */
  admit(account: string, address: string, nowMs = Date.now()): Admission {
    const db = this.#db;
    const limits = LIMITS.map(({ most, key }) => ({ most, key: digest(key(account, address)) }));
    const keys = limits.map(({ key }) => key);
    return writeTogether(db, (): Admission => {
      this.#forgetEnded(nowMs);
      for (const { most, key } of limits) {
        const window = db.select().from(windows).where(eq(windows.key, key)).get();
        if (!window || window.count < most) continue;
        if (!window.refused) db.update(windows).set({ refused: true }).where(eq(windows.key, key)).run();
        return { admitted: false, waitMs: window.endsMs - nowMs, firstRefusal: !window.refused };
      }
      db.insert(windows)
        .values(keys.map((key) => ({ key, endsMs: nowMs + WINDOW_MS, count: 1 })))
        .onConflictDoUpdate({ target: windows.key, set: { count: sql`count + 1` } })
        .run();
      this.#keepToSize(keys);
      const counted = and(inArray(windows.key, keys), gt(windows.count, 0));
      return {
        admitted: true,
        succeeded: () => void db.update(windows).set({ count: sql`count - 1` }).where(counted).run(),
      };
    });
  }

  #forgetEnded(nowMs: number): void {
    const isFromTheFuture = gt(windows.endsMs, nowMs + WINDOW_MS);
    this.#db
      .delete(windows)
      .where(or(lte(windows.endsMs, nowMs), isFromTheFuture))
      .run();
  }

  /** The lowest counts go first, so that a flood of other guesses lifts no lock-out. */
  #keepToSize(keep: string[]): void {
    const db = this.#db;
    const excess = (db.select({ rows: count() }).from(windows).get()?.rows ?? 0) - this.#mostWindows;
    if (excess <= 0) return;
    const lowest = db
      .select({ key: windows.key })
      .from(windows)
      .where(notInArray(windows.key, keep))
      .orderBy(windows.count, windows.endsMs)
      .limit(excess);
    db.delete(windows).where(inArray(windows.key, lowest)).run();
  }
}
