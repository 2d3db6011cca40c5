import { actorOfKey, type KeyState, stateOfKey } from "@sexton/protocol";
import { type Db, storageProblem, writeTogether, writeUnflushed } from "@sexton/sqlite";
import { appendStaffAudit } from "../audit.ts";
import { findKeyByHash, isForWorkers, type Key, updateKey } from "./keys.ts";
import { hashKey } from "./secret.ts";

export const NOTE_USE_EVERY_MS = 60_000;
/** So that a tool which keeps trying can't fill the audit log. */
const AUDIT_REFUSAL_EVERY_MS = 3_600_000;

type Problem = Exclude<KeyState, "active"> | "unknown" | "for_workers";

const MESSAGES: Record<Problem, string> = {
  unknown: "Send a key from the console's Keys page as Authorization: Bearer KEY.",
  for_workers: "This key is for a world's worker, and not for the console.",
  revoked: "This key was revoked.",
  expired: "This key has expired.",
  restored: "The console was restored from a backup. An admin must confirm this key on the Keys page.",
};

export type Authentication = { ok: true; key: Key; actor: string } | { ok: false; problem: Problem; message: string };

const refusal = (problem: Problem): Authentication => ({ ok: false, problem, message: MESSAGES[problem] });

/** Says which tool is calling. Its scopes and worlds are for the caller to check. */
export function authenticateKey(db: Db, presented: string, nowMs = Date.now()): Authentication {
  const key = findKeyByHash(db, hashKey(presented));
  if (!key) return refusal("unknown");
  const actor = actorOfKey(key);
  const isDue = (lastMs: number | null, everyMs: number) => lastMs === null || Math.abs(nowMs - lastMs) >= everyMs;
  const state = isForWorkers(key) ? "for_workers" : stateOfKey(key, nowMs);
  if (state === "active") {
    if (isDue(key.lastUsedMs, NOTE_USE_EVERY_MS))
      ifDiskAllows(() => writeUnflushed(db, () => updateKey(db, key, { lastUsedMs: nowMs })));
    return { ok: true, key, actor };
  }
  if (isDue(key.lastRefusedMs, AUDIT_REFUSAL_EVERY_MS)) {
    ifDiskAllows(() =>
      writeTogether(db, () => {
        updateKey(db, key, { lastRefusedMs: nowMs });
        appendStaffAudit(db, { action: "key.refuse", actor, failureReason: state, details: { key: key.name } });
      }),
    );
  }
  return refusal(state);
}

/** A full disk changes nobody's answer. The next request tries the write again. */
function ifDiskAllows(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (storageProblem(error) === undefined) throw error;
  }
}
