import { readCensus } from "@sexton/db";
import { searchWorldAudit } from "@sexton/db/audit-log";
import { listGravestones, listLatestDeaths, readPlayerName } from "@sexton/db/live";
import { z } from "zod";
import { question } from "../question.ts";
import { viewDeath, viewGravestone } from "./views.ts";

const ROWS = 6;

export const overview = question(z.void(), (world) => ({
  census: readCensus(world.db),
  maxGroundItems: world.catalog.rules.maxGroundItems,
  deaths: listLatestDeaths(world.db, ROWS).map((death) => viewDeath(world, death)),
  gravestones: listGravestones(world.db, {}, ROWS).rows.map((gravestone) => viewGravestone(world, gravestone)),
  staffActions: searchWorldAudit(world.db, world.catalog, { staffOnly: true, limit: ROWS }).map((row) => ({
    ...row,
    source: "world" as const,
    playerName: row.playerId === null ? null : readPlayerName(world.db, row.playerId),
  })),
}));
