// Secrets that must be known again for a few minutes. Only their digests are stored.
import type { Db } from "@sexton/sqlite";
import { eq, lte } from "drizzle-orm";
import { verifications } from "../schema.ts";
import { digest } from "../secrets.ts";

export function forgetExpired(db: Db): void {
  db.delete(verifications).where(lte(verifications.expiresAt, new Date())).run();
}

/** False if the secret is remembered already. */
export function remember(db: Db, secret: string, value: string, forMs: number): boolean {
  forgetExpired(db);
  const [id, now] = [digest(secret), new Date()];
  const row = { id, identifier: id, value, expiresAt: new Date(now.getTime() + forMs), createdAt: now, updatedAt: now };
  return db.insert(verifications).values(row).onConflictDoNothing().run().changes > 0;
}

/** Forgets the secret, and gives the value that was remembered with it. */
export function take(db: Db, secret: string): string | undefined {
  forgetExpired(db);
  return db
    .delete(verifications)
    .where(eq(verifications.id, digest(secret)))
    .returning()
    .get()?.value;
}
