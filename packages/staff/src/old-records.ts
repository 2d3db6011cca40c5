// A staff file used to serve only the world in its folder, and its records didn't name that world.
import { UserError } from "@sexton/protocol";
import { type Db, writeTogether } from "@sexton/sqlite";
import { eq, lte } from "drizzle-orm";
import { incidents, notes, requests } from "./requests/schema.ts";
import { oldRecords, staffAudit } from "./schema.ts";
import { UNNAMED_WORLD } from "./worlds.ts";

const WITH_A_WORLD = [requests, incidents, notes];

export const hasUnclaimedRecords = (db: Db) => db.select().from(oldRecords).get()?.worldId === null;

/** Writes the world into them for good, so that the file can afterwards be moved, or serve other worlds too. */
export function claimOldRecords(db: Db, worldId: string): void {
  writeTogether(db, () => {
    const old = db.select().from(oldRecords).get();
    if (old?.worldId !== null) return;
    for (const table of WITH_A_WORLD) db.update(table).set({ worldId }).where(eq(table.worldId, UNNAMED_WORLD)).run();
    db.update(staffAudit).set({ worldId }).where(lte(staffAudit.id, old.lastAuditId)).run();
    db.update(oldRecords).set({ worldId }).run();
  });
}

/** For a console of many worlds, which could neither show such records nor send them. */
export function refuseUnclaimedRecords(db: Db): void {
  const isUnclaimed = (table: (typeof WITH_A_WORLD)[number]) =>
    db.select({ id: table.id }).from(table).where(eq(table.worldId, UNNAMED_WORLD)).get() !== undefined;
  if (!hasUnclaimedRecords(db) || !WITH_A_WORLD.some(isUnclaimed)) return;
  throw new UserError(
    `${db.$client.name} was moved away from its world, and its requests and notes don't say which that was. ` +
      "Move it to another folder, and merge it with `sexton staff import FOLDER --world ID`.",
  );
}
