import { foldName } from "@sexton/protocol";
import { ERASED_NAME, type Journal, type World } from "@sexton/sim";
import { type Db, digestNames, perConnection, prepareInsert } from "@sexton/sqlite";
import { eq } from "drizzle-orm";
import { namesOf } from "../names/names.ts";
import { deaths, erasures, formerNames, players } from "../schema/index.ts";

const insertFormerNames = perConnection((db) =>
  prepareInsert(db, formerNames, {
    except: ["id"],
    onConflict: { key: [formerNames.playerId, formerNames.name], update: ["untilMs"] },
  }),
);

/** Call before the tick's records are saved, while an erased player's row still has their name. */
export function saveNames(db: Db, world: World, journal: Journal): void {
  // First, since the journal's former names of an erased player are those that they have had since.
  for (const playerId of journal.erased) erase(db, world, journal, playerId);
  insertFormerNames(db)(
    journal.formerNames.map(({ playerId, name }) => ({
      playerId,
      name,
      foldedName: foldName(name),
      untilMs: world.timeMs,
    })),
  );
}

function erase(db: Db, { tick, timeMs, counters }: World, { events }: Journal, playerId: string): void {
  const own = events.filter((event) => "playerId" in event && event.playerId === playerId);
  const eventSeq = own.findLast(({ type }) => type === "PLAYER_ERASED")?.seq ?? counters.event;
  const names = [
    ...db.select({ name: players.name }).from(players).where(eq(players.playerId, playerId)).all(),
    ...db.delete(formerNames).where(eq(formerNames.playerId, playerId)).returning({ name: formerNames.name }).all(),
    ...own.flatMap((event) => ("name" in event && event.seq < eventSeq ? [event] : [])),
  ].map(({ name }) => name);
  // A player who was given no name goes by their id, which stays.
  const digests = digestNames(names.filter((name) => name !== ERASED_NAME && name !== playerId));
  db.insert(erasures)
    .values({ playerId, tick, timeMs, eventSeq, ...digests })
    .run();

  const killer = namesOf(db).find(playerId);
  if (killer !== undefined) db.update(deaths).set({ killedBy: ERASED_NAME }).where(eq(deaths.killer, killer)).run();
}
