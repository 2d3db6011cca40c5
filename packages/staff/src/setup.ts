import { UserError } from "@sexton/protocol";
import type { Db } from "@sexton/sqlite";
import { addMember, hasAdmin, type Member, type NewMember } from "./members.ts";
import { digest, randomSecret, readSecret, writeSecret } from "./secrets.ts";

/** A token that lets its holder become the first admin, in place of any earlier one. Undefined once there is an admin. */
export function issueSetupToken(db: Db): string | undefined {
  if (hasAdmin(db)) return undefined;
  const token = randomSecret(24);
  writeSecret(db, "setup_token_hash", digest(token));
  return token;
}

export function isSetupToken(db: Db, token: string): boolean {
  // Digests are compared, so the time that this takes says nothing about the token.
  return !hasAdmin(db) && readSecret(db, "setup_token_hash") === digest(token);
}

export async function addFirstAdmin(db: Db, token: string, input: Omit<NewMember, "role">): Promise<Member> {
  const checkToken = () => {
    if (!isSetupToken(db, token))
      throw new UserError("This set-up link has been used, or a newer one has replaced it.");
  };
  // Once before the costly hashing, and again in the transaction, where only one of two racing uses can win.
  checkToken();
  return addMember(db, { ...input, role: "admin" }, { actor: input.name, reason: "First admin" }, checkToken);
}
