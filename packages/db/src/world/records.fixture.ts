// Changes to stored records that leave their checksums right, as a bug in the worker would.
import type { Death, Gravestone, Holdings } from "@sexton/sim";
import { type Db, writeTogether } from "@sexton/sqlite";
import { eq } from "drizzle-orm";
import { namesOf } from "../names/names.ts";
import { deaths, holdings } from "../schema/index.ts";
import { packDeathContents } from "./death-contents.ts";
import { readDeath } from "./deaths.ts";
import { readGravestone, saveGravestones } from "./gravestones.ts";
import { deathNumberOf } from "./ids.ts";
import { packHoldings, readSavedHoldings } from "./saved-holdings.ts";

function edited<Stored>(record: Stored | undefined, edit: (record: Stored) => unknown): Stored {
  if (!record) throw new Error("There is no such record to edit");
  edit(record);
  return record;
}

export function editSavedHoldings(db: Db, playerId: string, edit: (held: Holdings) => unknown): void {
  writeTogether(db, () => {
    const contents = packHoldings(db, playerId, edited(readSavedHoldings(db, playerId)?.holdings, edit));
    db.update(holdings)
      .set({ contents })
      .where(eq(holdings.player, namesOf(db).intern(playerId)))
      .run();
  });
}

/** Sets the quantity of the first stack in the player's saved inventory. */
export function setSavedQuantity(db: Db, playerId: string, quantity: number): void {
  editSavedHoldings(db, playerId, ({ inventory: [first] }) =>
    edited(first, (stack) => Object.assign(stack, { quantity })),
  );
}

/** Changes its lists, and leaves the row's flags. */
export function editDeath(db: Db, deathId: string, edit: (death: Death) => unknown): void {
  writeTogether(db, () => {
    const contents = packDeathContents(namesOf(db), edited(readDeath(db, deathId), edit));
    db.update(deaths)
      .set({ contents })
      .where(eq(deaths.number, deathNumberOf(deathId)))
      .run();
  });
}

export function editGravestone(db: Db, gravestoneId: string, edit: (gravestone: Gravestone) => unknown): void {
  writeTogether(db, () => saveGravestones(db, [edited(readGravestone(db, gravestoneId), edit)]));
}
