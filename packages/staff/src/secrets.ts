import { createHash, randomBytes } from "node:crypto";
import type { Db } from "@sexton/sqlite";
import { eq } from "drizzle-orm";
import { secrets } from "./schema.ts";

type SecretName = typeof secrets.$inferSelect.name;

export const randomSecret = (bytes: number) => randomBytes(bytes).toString("base64url");

export const digest = (text: string) => createHash("sha256").update(text).digest("hex");

export function readSecret(db: Db, name: SecretName): string | undefined {
  return db.select().from(secrets).where(eq(secrets.name, name)).get()?.value;
}

export function writeSecret(db: Db, name: SecretName, value: string): void {
  db.insert(secrets).values({ name, value }).onConflictDoUpdate({ target: secrets.name, set: { value } }).run();
}

export function deleteSecret(db: Db, name: SecretName): void {
  db.delete(secrets).where(eq(secrets.name, name)).run();
}
