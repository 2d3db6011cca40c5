import { askWorlds, type FleetWorld } from "@sexton/fleet";
import { writePlayerExport } from "@sexton/reader";
import { appendStaffAudit } from "@sexton/staff";
import { staffRecordsOf } from "@sexton/staff/personal";
import { TRPCError } from "@trpc/server";
import type { FleetContext } from "../server/context";
import { fleetDownload } from "../server/download";
import { followErasures } from "../server/erasures";
import { notFound } from "../server/errors";
import { enterWorld, type MemberContext } from "../server/guards";
import { inWorld } from "../server/services";

const ACTION = "player.export";

/** A download of all that is stored about a player, or the reason why not. */
export function respondWithExport(context: FleetContext, playerId: string): Promise<Response> {
  return fleetDownload(context, "exportPlayer", ACTION, async (admitted) => {
    const pieces = await (admitted.hasWorldsFile ? exportFromFleet : exportFromWorld)(admitted, playerId);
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
  });
}

async function exportFromWorld(context: MemberContext, playerId: string): Promise<AsyncGenerator<string>> {
  const { reader, staffDb, worldId, member } = await enterWorld(context, ACTION);
  const head = await reader.personal.exportHead({ playerId });
  appendStaffAudit(staffDb, { action: ACTION, worldId, actor: member.name, playerId });
  return writePlayerExport(reader, head, staffRecordsOf(staffDb, playerId, member.worlds));
}

/** Null if the world has no such player. */
async function readHead(context: MemberContext, world: FleetWorld, playerId: string) {
  await followErasures(inWorld(context, world));
  try {
    return { reader: world.reader, head: await world.reader.personal.exportHead({ playerId }) };
  } catch (error) {
    if (error instanceof TRPCError && error.code === "NOT_FOUND") return null;
    throw error;
  }
}

async function exportFromFleet(context: MemberContext, playerId: string): Promise<AsyncGenerator<string>> {
  const { staffDb, member } = context;
  const { answers, missing } = await askWorlds(context.worlds, (world) => readHead(context, world, playerId));
  const found = answers.flatMap(({ answer }) => answer ?? []);
  if (found.length === 0 && missing.length === 0) notFound(`No player has the id ${JSON.stringify(playerId)}.`);
  if (found.length === 0)
    throw new TRPCError({ code: "SERVICE_UNAVAILABLE", message: missing.map(({ problem }) => problem).join(" ") });
  for (const { head } of found)
    appendStaffAudit(staffDb, { action: ACTION, worldId: head.worldId, actor: member.name, playerId });

  const coverage = {
    playerId,
    worldsRead: answers.map(({ worldId }) => worldId),
    worldsMissing: missing.map(({ worldId, problem }) => ({ worldId, problem })),
    limitedTo: member.worlds,
  };
  return (async function* () {
    yield `{\n${Object.entries(coverage).map(writeField).join(",\n")},\n"worlds": [\n`;
    for (const [index, { reader, head }] of found.entries()) {
      if (index > 0) yield ",\n";
      yield* writePlayerExport(reader, head, {});
    }
    yield "]";
    for (const [name, rows] of Object.entries(staffRecordsOf(staffDb, playerId, member.worlds)))
      yield `,\n${writeField([name, [...rows]])}`;
    yield "\n}\n";
  })();
}

const writeField = ([name, value]: [string, unknown]) => `"${name}": ${JSON.stringify(value)}`;
