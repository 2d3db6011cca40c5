import { readCensus } from "@sexton/db";
import { readFence } from "@sexton/db/hops";
import { summariseLastMinute } from "@sexton/db/ops";
import {
  listDeaths,
  listDeathsOf,
  listItemActions,
  listPlayers,
  matchPlayers,
  PLAYER_STATES,
  readContainer,
  readDeathReport,
  readItemHistory,
  readPlayerReport,
  readTickHealth,
  searchRecords,
  summarisePlayers,
} from "@sexton/db/support";
import { toPage, ZONE_TYPES } from "@sexton/protocol";
import { searchItems } from "@sexton/sim";
import { z } from "zod";
import { notFound, question, router } from "../question.ts";
import { viewLeftBehind } from "./left-behind.ts";
import { matching, viewHit, viewPlayer, viewSlots, withNamedItems } from "./views.ts";

const SEARCH_HITS = 8;
const ITEM_HITS = 5;
const RECENT_DEATHS = 3;
const LIST_ROWS = 50;
const SECTION_ROWS = 5;
const HISTORY_ROWS = 25;
const CONTAINER_ROWS = 10;

const text = z.string().max(200);
const timeMs = z.int().optional();
const cursor = z
  .string()
  .regex(/^\d{1,15}$/, "This link's place in the list is not valid.")
  .transform(Number)
  .optional();
const ofPlayer = z.object({ playerId: z.string(), cursor });

export const supportRouter = router({
  /** This world's row in the overview of a fleet. */
  vitals: question(z.void(), ({ db, meta: { tick, timeMs } }) => ({
    tick,
    timeMs,
    playersOnline: readCensus(db).playersOnline,
    slowTicks: summariseLastMinute(db, Date.now()).overruns,
    fenced: readFence(db) !== null,
  })),

  search: question(z.object({ text }), ({ db, catalog }, input) => {
    const found = matchPlayers(db, input.text, SEARCH_HITS + 1);
    const players = summarisePlayers(db, found.slice(0, SEARCH_HITS), input.text);
    const [best] = players;
    return {
      items:
        input.text.trim() === ""
          ? []
          : searchItems(catalog, input.text, ITEM_HITS).map(({ id, name, value }) => ({ id, name, value })),
      records: searchRecords(db, input.text).map((hit) => viewHit(catalog, hit)),
      players,
      /** The list of players has the rest. */
      morePlayers: found.length > players.length,
      /** Those of the first player, so that a ticket's death is one pick away. */
      deaths: best?.lastDeath ? listDeathsOf(db, best.playerId, { limit: RECENT_DEATHS }).rows : [],
    };
  }),

  players: question(
    z.object({ name: text.optional(), state: z.enum(PLAYER_STATES).optional(), cursor }),
    ({ db }, input) => listPlayers(db, { ...input, limit: LIST_ROWS }),
  ),

  player: question(z.object({ playerId: z.string() }), ({ db, catalog }, { playerId }) =>
    viewPlayer(catalog, readPlayerReport(db, catalog, playerId) ?? notFound(`No player has the id ${playerId}.`)),
  ),

  /** By slot. A player's own answer leaves these out, since a container can hold megabytes. */
  container: question(
    ofPlayer.extend({ container: z.string(), search: text.default("") }),
    ({ db, catalog }, { playerId, container, search, cursor = -1 }) => {
      const found = viewSlots(catalog, readContainer(db, playerId, container)).filter(matching(search));
      const rest = found.filter(({ slot }) => slot > cursor);
      return { ...toPage(rest, CONTAINER_ROWS, (last) => last.slot), total: found.length };
    },
  ),

  leftBehind: question(z.object({ playerId: z.string() }), (world, { playerId }) => viewLeftBehind(world, playerId)),

  playerDeaths: question(ofPlayer, ({ db }, { playerId, cursor }) =>
    listDeathsOf(db, playerId, { cursor, limit: SECTION_ROWS }),
  ),

  itemActions: question(ofPlayer, ({ db, catalog }, { playerId, cursor }) => {
    const page = listItemActions(db, playerId, { cursor, limit: SECTION_ROWS });
    return { ...page, rows: page.rows.map((action) => withNamedItems(catalog, action)) };
  }),

  itemHistory: question(
    ofPlayer.extend({ item: text.optional(), only: z.literal("losses").optional(), from: timeMs, to: timeMs }),
    ({ db, catalog }, { item, only, from, to, ...rest }) => {
      const itemIds =
        item === undefined ? undefined : searchItems(catalog, item, catalog.items.size).map(({ id }) => id);
      const page = readItemHistory(db, {
        ...rest,
        itemIds,
        lossesOnly: only === "losses",
        fromMs: from,
        toMs: to,
        limit: HISTORY_ROWS,
      });
      return { ...page, rows: page.rows.map((line) => withNamedItems(catalog, line)) };
    },
  ),

  deaths: question(
    z.object({ zoneType: z.enum(ZONE_TYPES).optional(), from: timeMs, to: timeMs, cursor }),
    ({ db }, { from, to, ...rest }) => listDeaths(db, { ...rest, fromMs: from, toMs: to, limit: LIST_ROWS }),
  ),

  death: question(z.object({ deathId: z.string() }), ({ db, catalog }, { deathId }) => {
    const death = readDeathReport(db, catalog, deathId) ?? notFound(`No death has the id ${deathId}.`);
    return { ...death, health: readTickHealth(db, death.timeMs, Date.now()) };
  }),
});
