import { writePlayerExport } from "@sexton/reader";
import { appendStaffAudit } from "@sexton/staff";
import { staffRecordsOf } from "@sexton/staff/personal";
import { TRPCError } from "@trpc/server";
import { getHTTPStatusCodeFromError } from "@trpc/server/http";
import type { Context } from "../server/context";
import { followErasures } from "../server/erasures";
import { translateError } from "../server/errors";
import { requireMember } from "../server/trpc";

/** A download of all that is stored about a player, or the reason why not. */
export async function respondWithExport(context: Context, playerId: string): Promise<Response> {
  try {
    return await startExport(context, playerId);
  } catch (error) {
    if (!(error instanceof TRPCError)) throw error;
    const told = translateError(error);
    return new Response(told.message, { status: getHTTPStatusCodeFromError(told) });
  }
}

async function startExport(context: Context, playerId: string): Promise<Response> {
  const { reader, staffDb } = context;
  const { member } = requireMember(context, "exportPlayer", "player.export");
  await followErasures(context);
  const head = await reader.personal.exportHead({ playerId });
  appendStaffAudit(staffDb, { action: "player.export", actor: member.name, playerId });

  const pieces = writePlayerExport(reader, head, staffRecordsOf(staffDb, playerId));
  const body = new ReadableStream({
    async pull(controller) {
      const next = await pieces.next();
      if (next.done) controller.close();
      else controller.enqueue(Buffer.from(next.value));
    },
  });
  return new Response(body, {
    headers: {
      "Content-Type": "application/json; charset=utf-8",
      "Content-Disposition": `attachment; filename="player-${playerId.replace(/[^\w-]/g, "_")}.json"`,
      "Cache-Control": "no-store",
    },
  });
}
