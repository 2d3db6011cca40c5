import {
  listDeaths,
  listDeathsOf,
  listItemActions,
  listPlayers,
  PLAYER_STATES,
  readDeathReport,
  readItemHistory,
  readPlayerReport,
  readTickHealth,
  searchPlayers,
  searchRecords,
} from "@sexton/db/support";
import { searchItems, ZONE_TYPES } from "@sexton/sim";
import { z } from "zod";
import { notFound } from "../server/errors";
import { procedure, router } from "../server/trpc";
import { readWorld } from "../server/world";
import { viewHit, viewPlayer, withNamedItems } from "./views";

const SEARCH_HITS = 8;
const RECENT_DEATHS = 3;
const LIST_ROWS = 50;
const SECTION_ROWS = 5;
const HISTORY_ROWS = 25;
const ITEMS_MATCHED = 500;

const text = z.string().max(200);
const timeMs = z.int().optional();
const cursor = z
  .string()
  .regex(/^\d{1,15}$/, "This link's place in the list is not valid.")
  .transform(Number)
  .optional();
const ofPlayer = z.object({ playerId: z.string(), cursor });

export const supportRouter = router({
  search: procedure("read")
    .input(z.object({ text }))
    .query(({ ctx, input }) =>
      readWorld(ctx, ({ db, catalog }) => {
        const players = searchPlayers(db, input.text, SEARCH_HITS);
        const [best] = players;
        return {
          records: searchRecords(db, input.text).map((hit) => viewHit(catalog, hit)),
          players,
          /** Those of the first player, so that a ticket's death is one pick away. */
          deaths: best ? listDeathsOf(db, best.playerId, { limit: RECENT_DEATHS }).rows : [],
        };
      }),
    ),

  players: procedure("read")
    .input(z.object({ name: text.optional(), state: z.enum(PLAYER_STATES).optional(), cursor }))
    .query(({ ctx, input }) => readWorld(ctx, ({ db }) => listPlayers(db, { ...input, limit: LIST_ROWS }))),

  player: procedure("read")
    .input(z.object({ playerId: z.string() }))
    .query(({ ctx, input: { playerId } }) =>
      readWorld(ctx, ({ db, catalog }) =>
        viewPlayer(catalog, readPlayerReport(db, catalog, playerId) ?? notFound(`No player has the id ${playerId}.`)),
      ),
    ),

  playerDeaths: procedure("read")
    .input(ofPlayer)
    .query(({ ctx, input: { playerId, cursor } }) =>
      readWorld(ctx, ({ db }) => listDeathsOf(db, playerId, { cursor, limit: SECTION_ROWS })),
    ),

  itemActions: procedure("read")
    .input(ofPlayer)
    .query(({ ctx, input: { playerId, cursor } }) =>
      readWorld(ctx, ({ db, catalog }) => {
        const page = listItemActions(db, playerId, { cursor, limit: SECTION_ROWS });
        return { ...page, rows: page.rows.map((action) => withNamedItems(catalog, action)) };
      }),
    ),

  itemHistory: procedure("read")
    .input(ofPlayer.extend({ item: text.optional(), only: z.literal("losses").optional(), from: timeMs, to: timeMs }))
    .query(({ ctx, input: { item, only, from, to, ...rest } }) =>
      readWorld(ctx, ({ db, catalog }) => {
        const itemIds = item === undefined ? undefined : searchItems(catalog, item, ITEMS_MATCHED).map(({ id }) => id);
        const page = readItemHistory(db, {
          ...rest,
          itemIds,
          lossesOnly: only === "losses",
          fromMs: from,
          toMs: to,
          limit: HISTORY_ROWS,
        });
        return { ...page, rows: page.rows.map((line) => withNamedItems(catalog, line)) };
      }),
    ),

  deaths: procedure("read")
    .input(z.object({ zoneType: z.enum(ZONE_TYPES).optional(), from: timeMs, to: timeMs, cursor }))
    .query(({ ctx, input: { from, to, ...rest } }) =>
      readWorld(ctx, ({ db }) => listDeaths(db, { ...rest, fromMs: from, toMs: to, limit: LIST_ROWS })),
    ),

  death: procedure("read")
    .input(z.object({ deathId: z.string() }))
    .query(({ ctx, input: { deathId } }) =>
      readWorld(ctx, ({ db, catalog }) => {
        const death = readDeathReport(db, catalog, deathId) ?? notFound(`No death has the id ${deathId}.`);
        return { ...death, health: readTickHealth(db, death.timeMs, Date.now()) };
      }),
    ),
});
