// What staff see of a check, and what an admin does about it.
import { createHash } from "node:crypto";
import { mendFleet, settleTie } from "@sexton/fleet";
import { appendStaffAudit } from "@sexton/staff";
import { TRPCError } from "@trpc/server";
import type { MemberContext } from "../../server/guards";
import { type Check, recordCheck, runCheck } from "../findings";

const MOST_ROWS = 200;
const MOST_COPIES = 50;

const firstOf = <Row>(rows: Row[], most = MOST_ROWS) => ({ rows: rows.slice(0, most), total: rows.length });

/**
 * Stands for what a mend would destroy or answer for: the stale copies and the restores. Characters between worlds are
 * left out, since more get stuck for as long as a restored world refuses them, and finishing a hop takes nothing away.
 */
function stakesOf({ findings, fenced }: Check): string {
  const stale = findings
    .filter(({ kind }) => kind === "two")
    .map(({ playerId, home }) => JSON.stringify([playerId, home]));
  const stakes = [...stale, ...fenced.map(({ restoreId }) => restoreId)].sort();
  return createHash("sha256").update(stakes.join("\n")).digest("hex");
}

export function viewCheck(check: Check) {
  const { findings, parcels, differences, duplicates, requests } = check;
  const newestFirst = differences.toSorted(
    (a, b) => (b.retiredAtMs ?? check.endedAtMs) - (a.retiredAtMs ?? check.endedAtMs),
  );
  return {
    ...check,
    stakes: stakesOf(check),
    mendable: findings.filter(({ mendable }) => mendable).length,
    // Those that wait for an admin's choice must never be among the ones left out.
    findings: firstOf(findings.toSorted((a, b) => Number(a.mendable) - Number(b.mendable))),
    parcels: firstOf(parcels),
    differences: firstOf(newestFirst, MOST_COPIES),
    duplicates: firstOf(duplicates),
    requests: firstOf(requests),
  };
}

export function conflict(message: string): never {
  throw new TRPCError({ code: "CONFLICT", message });
}

export async function mend(context: MemberContext, { stakes, reason }: { stakes: string; reason: string }) {
  const now = await runCheck(context);
  if (now.missing.length > 0)
    conflict(
      `Nothing is mended while a world can't be reached. ${now.missing.map(({ problem }) => problem).join(" ")}`,
    );
  if (stakesOf(now) !== stakes)
    conflict("The findings have changed, so nothing was mended. Close this and look again.");
  const author = { actor: context.member.name, reason };
  const details = { characters: now.findings.length, restoredWorlds: now.fenced.map(({ worldId }) => worldId) };
  appendStaffAudit(context.staffDb, { action: "fleet.mend", ...author, details });
  const { done, left, lifted, after } = await mendFleet(context.worlds, author);
  await recordCheck(context, after, Date.now());
  return { done: firstOf(done), left: firstOf(left), lifted };
}

export async function settle(
  context: MemberContext,
  { reason, ...tie }: Parameters<typeof settleTie>[1] & { reason: string },
) {
  const { playerId, home, hop, keepWorld } = tie;
  const author = { actor: context.member.name, reason };
  const result = await settleTie(context.worlds, tie, author);
  const failureReason = result.ok ? undefined : "refused";
  const details = { home, hop, keepWorld };
  appendStaffAudit(context.staffDb, { action: "tie.settle", ...author, playerId, failureReason, details });
  await runCheck(context);
  if (!result.ok) conflict(result.message);
}
