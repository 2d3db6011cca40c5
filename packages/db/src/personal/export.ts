// What the world's file holds about a player, in pages that each take one short read.
import { commandOf, ERASED_NAME, groundEntityId, withoutSealed } from "@sexton/sim";
import { type Db, searchAudit } from "@sexton/sqlite";
import { and, eq, gt, type SQL } from "drizzle-orm";
import { listHops } from "../hops/lists.ts";
import { listParcels } from "../hops/parcels.ts";
import { readEntryPage } from "../ledger/read.ts";
import { readLoggedTick } from "../log/commands.ts";
import { unpackEvents } from "../log/events.ts";
import { namesOf } from "../names/names.ts";
import { audit, commandLog, deaths, eventPages, groundStacks, players } from "../schema/index.ts";
import { isDeathOf, toDeath } from "../world/deaths.ts";
import { readGravestone } from "../world/gravestones.ts";
import { readMeta } from "../world/meta.ts";
import { readPlayer } from "../world/reads.ts";
import { readStacks } from "../world/stacks.ts";
import { readFormerNames } from "./former-names.ts";
import { maskAudit, maskEvents, readErasures } from "./masking.ts";

const PAGE_ROWS = 500;
const LEDGER_PAGE = { limit: 4096, budgetMs: 50 };
/** The log has no index by player, so a page of it is this many of its rows, whomever they are about. */
const LOG_ROWS = 10;

export interface ExportPlace {
  playerId: string;
  /** The `next` of the page before, or 0. */
  after: number;
  /** Where the lists end. A running world could otherwise stay ahead of a slow reader for ever. */
  lastTick: number;
}

export interface ExportPage {
  rows: unknown[];
  next: number | null;
}

export function readExportHead(db: Db, playerId: string) {
  const player = readPlayer(db, playerId);
  if (!player) return undefined;
  const { worldId, tick, timeMs } = readMeta(db);
  const changed = db.select({ changedAtMs: players.changedAtMs }).from(players).where(eq(players.playerId, playerId));
  return { worldId, tick, timeMs, player: { ...player, ...changed.get() }, formerNames: readFormerNames(db, playerId) };
}

function deathsWhere(db: Db, condition: SQL, after: number) {
  const { serial } = deaths;
  const rows = db
    .select()
    .from(deaths)
    .where(and(condition, gt(serial, after)))
    .orderBy(serial)
    .limit(PAGE_ROWS)
    .all();
  return { rows: rows.map((row) => toDeath(db, row)), next: rows.at(-1)?.serial ?? null };
}

const PLAYER_FIELD = /^(?:(?:player|toPlayer|killer|owner|opponent|entity)Ids?|to|droppedBy)$/;

function mentions(value: unknown, playerId: string, field = ""): boolean {
  if (typeof value !== "object" || value === null) return value === playerId && PLAYER_FIELD.test(field);
  return Object.entries(value).some(([key, inner]) => mentions(inner, playerId, Array.isArray(value) ? field : key));
}

function readCommands(db: Db, { playerId, after, lastTick }: ExportPlace): ExportPage {
  const { tick } = commandLog;
  const found = db.select({ tick }).from(commandLog).where(gt(tick, after)).orderBy(tick).limit(LOG_ROWS).all();
  const ticks = found.map((row) => row.tick).filter((tick) => tick <= lastTick);
  const erased = readErasures(db);
  const rows = ticks.flatMap((tick) => {
    const logged = readLoggedTick(db, tick);
    if (!logged) return [];
    const { commands, timeMs } = logged.input;
    const isErased = (id: string | undefined) => tick <= (erased.lastOf(id)?.tick ?? 0);
    return commands.flatMap((input, index) => {
      const [whole, answer] = [commandOf(input), logged.results[index]];
      // A transfer hides its player's id from a search, and their name from masking.
      const [sent, result] = [whole && withoutSealed(whole), answer && withoutSealed(answer)];
      if (!sent || !mentions([sent, result], playerId)) return [];
      const command = {
        ...sent,
        ...("name" in sent && isErased(sent.playerId) && { name: ERASED_NAME }),
        ...("killedBy" in sent && isErased(sent.killerId) && { killedBy: ERASED_NAME }),
      };
      return [erased.maskRow({ tick, timeMs, command, result }, { playerId, timeMs })];
    });
  });
  return { rows, next: ticks.at(-1) ?? null };
}

function readOwnEvents(db: Db, { playerId, after, lastTick }: ExportPlace): ExportPage {
  const { lastSeq } = eventPages;
  const found = db.select().from(eventPages).where(gt(lastSeq, after)).orderBy(lastSeq).limit(LOG_ROWS).all();
  const pages = found.filter(({ tick }) => tick <= lastTick);
  const quotedId = JSON.stringify(playerId);
  const candidates = pages.flatMap((page) =>
    unpackEvents(page).flatMap((json, offset) =>
      json.includes(quotedId) ? [{ seq: page.firstSeq + offset, json }] : [],
    ),
  );
  const events = maskEvents(db, candidates).map(({ json }): unknown => JSON.parse(json));
  return { rows: events.filter((event) => mentions(event, playerId)), next: pages.at(-1)?.lastSeq ?? null };
}

const SECTIONS = {
  deaths(db, { playerId, after }) {
    const { rows, next } = deathsWhere(db, isDeathOf(db, playerId), after);
    const gravestoneOf = (id: string | null) => (id === null ? null : readGravestone(db, id));
    return { rows: rows.map((death) => ({ ...death, gravestone: gravestoneOf(death.gravestoneId) })), next };
  },

  /** Without what the victim carried, which is the victim's to be told. */
  kills(db, { playerId, after }) {
    const { rows, next } = deathsWhere(db, eq(deaths.killer, namesOf(db).find(playerId) ?? 0), after);
    const kills = rows.map(({ deathId, playerId, tick, timeMs, zoneType, position, killedBy }) => {
      return { deathId, victimId: playerId, tick, timeMs, zoneType, position, killedBy };
    });
    return { rows: kills, next };
  },

  groundStacks(db, { playerId, after }) {
    const { serial, droppedBy } = groundStacks;
    const isTheirs = and(eq(droppedBy, namesOf(db).find(playerId) ?? 0), gt(serial, after));
    const found = db.select({ serial }).from(groundStacks).where(isTheirs).orderBy(serial).limit(PAGE_ROWS).all();
    return {
      rows: readStacks(
        db,
        found.map((row) => groundEntityId(row.serial)),
      ),
      next: found.at(-1)?.serial ?? null,
    };
  },

  ledger(db, { playerId, after, lastTick }) {
    const { entries, rest } = readEntryPage(db, { playerId, from: after + 1, toTick: lastTick }, LEDGER_PAGE);
    return { rows: entries, next: rest?.from === undefined ? null : rest.from - 1 };
  },

  audit(db, { playerId, after }) {
    const before = db.select({ id: audit.id, timeMs: audit.timeMs }).from(audit).where(eq(audit.id, after)).get();
    const rows = searchAudit(db, audit, { playerIds: [playerId], before, limit: PAGE_ROWS });
    return { rows: maskAudit(db, rows), next: rows.at(-1)?.id ?? null };
  },

  hops(db, { playerId, after }) {
    const { rows, nextCursor } = listHops(db, playerId, { before: after || undefined, limit: PAGE_ROWS });
    return { rows, next: nextCursor === null ? null : Number(nextCursor) };
  },

  parcels(db, { playerId, after }) {
    const { rows, nextCursor } = listParcels(db, { playerId, after, limit: PAGE_ROWS });
    return { rows, next: nextCursor === null ? null : Number(nextCursor) };
  },

  commands: readCommands,
  events: readOwnEvents,
} satisfies Record<string, (db: Db, place: ExportPlace) => ExportPage>;

export const EXPORT_SECTIONS = [
  "deaths",
  "kills",
  "groundStacks",
  "ledger",
  "audit",
  "hops",
  "parcels",
  "commands",
  "events",
] as const;

export function readExportPage(db: Db, section: (typeof EXPORT_SECTIONS)[number], place: ExportPlace): ExportPage {
  return SECTIONS[section](db, place);
}
