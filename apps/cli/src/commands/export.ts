import { existsSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { openWorldReader, readHead } from "@sexton/db";
import { readErasures, readExportHead } from "@sexton/db/personal";
import { UserError } from "@sexton/protocol";
import { createReader, WorldFile, writePlayerExport } from "@sexton/reader";
import { closingAfter, dataFiles, explainingProblems, readTogether } from "@sexton/sqlite";
import { appendStaffAudit, COMMAND_LINE_ACTOR, createStaffDb } from "@sexton/staff";
import { applyErasures, staffRecordsOf } from "@sexton/staff/personal";
import { Command } from "commander";
import { addSharedFlags, existingDataDirOf, type SharedFlags } from "../flags/shared.ts";

/** For a folder whose console has never run. */
const NO_STAFF_RECORDS = { notes: [], requests: [], staffAudit: [] };

export function exportCommand(): Command {
  return addSharedFlags(new Command("export"), ["data"])
    .description("Print all that is stored about a player, as JSON")
    .argument("<id>", "the player's id")
    .action((playerId: string, flags: SharedFlags) => printExport(existingDataDirOf(flags), playerId));
}

async function printExport(dataDir: string, playerId: string): Promise<void> {
  const files = dataFiles(dataDir);
  const [head, erasures, { worldId }] = closingAfter(openWorldReader(dataDir), (db) =>
    explainingProblems(files.world, () =>
      readTogether(db, () => [readExportHead(db, playerId), readErasures(db), readHead(db)] as const),
    ),
  );
  if (!head)
    throw new UserError(`No player has the id ${JSON.stringify(playerId)}. The console shows it beside their name.`);

  const staffDb = existsSync(files.staff) ? createStaffDb(dataDir) : undefined;
  const worldFile = new WorldFile(dataDir);
  try {
    if (staffDb) {
      explainingProblems(files.staff, () => {
        applyErasures(staffDb, worldId, erasures.all);
        appendStaffAudit(staffDb, { action: "player.export", worldId, actor: COMMAND_LINE_ACTOR, playerId });
      });
    }
    const staffRecords = staffDb ? staffRecordsOf(staffDb, playerId) : NO_STAFF_RECORDS;
    await pipeline(writePlayerExport(createReader(worldFile), head, staffRecords), process.stdout);
  } catch (error) {
    // Whatever was reading, such as `head`, has had enough.
    if (error instanceof Error && "code" in error && error.code === "EPIPE") return;
    explainingProblems(files.world, () => {
      throw error instanceof Error && error.name === "TRPCError" ? (error.cause ?? error) : error;
    });
  } finally {
    staffDb?.$client.close();
    worldFile.close();
  }
}
