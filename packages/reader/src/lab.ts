// Deaths tried out on a world's manifests. They run in a sandbox, so the world is only read.
import { readPlayer } from "@sexton/db";
import { readDeathEntries } from "@sexton/db/ledger";
import { searchPlayers } from "@sexton/db/support";
import { commandSchema, idSchema, MAX_LIST_LENGTH, plainMessage, refuse, ZONE_TYPES } from "@sexton/protocol";
import {
  type CatalogIndex,
  containerOf,
  type DeathSetup,
  groupBy,
  isContainerKind,
  isHoldingKind,
  type LedgerEntry,
  type Loadout,
  loadoutEntries,
  loadoutOf,
  parseLoadoutEntry,
  playerView,
  positionAt,
  simulateDeath,
  spotInZone,
} from "@sexton/sim";
import { z } from "zod";
import { notFound, question, router } from "./question.ts";

const MOST_MATCHES = 30;
/** Room for two ids and the most data that a unit may have. */
const MOST_ENTRY_LENGTH = 2000;

/** A set-up as the page's address holds it. The rules judge the rest, so that their refusal can be shown in place. */
export const labSetupSchema = z.object({
  items: z.array(z.string().max(MOST_ENTRY_LENGTH)).max(MAX_LIST_LENGTH),
  x: z.number().optional(),
  z: z.number().optional(),
  /** Empty for none. By default that of the respawn point. */
  layer: z.string().max(200).optional(),
  itemsKept: z.number().optional(),
  killedBy: z.string().max(200).optional(),
  killerId: idSchema.optional(),
  inDuel: z.boolean().optional(),
  offline: z.boolean().optional(),
});

function toSetup(
  { rules }: CatalogIndex,
  { items, x, z, layer, ...rest }: z.output<typeof labSetupSchema>,
): DeathSetup {
  const home = rules.respawnPosition;
  const position = positionAt(x ?? home.x, home.y, z ?? home.z, (layer ?? home.layer) || undefined);
  return { ...rest, loadout: items.map(parseLoadoutEntry), position };
}

const FIELD_NAMES: Record<string, string> = {
  itemsKept: "Units kept",
  quantity: "Quantity",
  itemId: "Item",
  layer: "Layer",
  container: "Container",
  data: "Data",
};

/** An address can hold what no field would take. The rules' refusal of that is worded for programs, so this rewords it. */
function simulate(catalog: CatalogIndex, setup: DeathSetup) {
  const simulation = simulateDeath(catalog, setup);
  if (simulation.ok || simulation.code !== "invalid_command") return simulation;
  const issue = commandSchema.safeParse({ ...setup, type: "staff.testDeath", actor: "lab", reason: "check" }).error
    ?.issues[0];
  if (!issue) return simulation;
  return refuse("invalid_command", `${FIELD_NAMES[String(issue.path.at(-1))] ?? "The set-up"}: ${plainMessage(issue)}`);
}

/** What a death took from its player. In each place what was kept comes first, so the same units are kept again. */
function loadoutTaken(entries: LedgerEntry[]): Loadout {
  const taken = entries.filter(({ fromKind, reason }) => reason === "death" && isHoldingKind(fromKind));
  const byPlace = groupBy(taken, ({ fromKind }) => fromKind);
  const loadout = [...byPlace].flatMap(([kind, items]) => {
    if (isContainerKind(kind)) return loadoutEntries(items, { container: containerOf(kind) });
    return loadoutEntries(items, kind === "inventory" ? {} : { equipped: true });
  });
  return loadout.sort((a, b) => Number(b.equipped ?? false) - Number(a.equipped ?? false));
}

export const labRouter = router({
  players: question(z.object({ query: z.string().max(200) }), ({ db }, { query }) =>
    searchPlayers(db, query, MOST_MATCHES),
  ),

  /** A spot in each kind of zone that the map has. */
  zones: question(z.void(), ({ catalog }) =>
    ZONE_TYPES.map((zoneType) => ({ zoneType, spot: spotInZone(catalog, zoneType) ?? null })),
  ),

  /** Of a dead player, what they died with. */
  loadoutOf: question(z.object({ playerId: idSchema }), ({ db, catalog: { rules } }, { playerId }) => {
    const player = readPlayer(db, playerId) ?? notFound(`There is no player ${playerId}.`);
    // A death in a duel takes nothing.
    const taken = player.deathId === null ? [] : loadoutTaken(readDeathEntries(db, player.deathId));
    return taken.length > 0 ? taken : loadoutOf(playerView(player, [], rules), rules);
  }),

  /** The fields of the `staff.testDeath` that would run it. */
  setup: question(labSetupSchema, ({ catalog }, input) => toSetup(catalog, input)),

  preview: question(labSetupSchema, ({ catalog }, input) => {
    const setup = toSetup(catalog, input);
    const simulation = simulate(catalog, setup);
    return {
      position: setup.position,
      items: setup.loadout.flatMap(({ itemId }) => catalog.items.get(itemId) ?? []),
      itemsKeptOnDeath: catalog.rules.itemsKeptOnDeath,
      containers: Object.entries(catalog.rules.containers ?? {}).map(([name, { onDeath }]) => ({
        name,
        drops: onDeath === "drop",
      })),
      outcome: simulation.ok ? { ok: simulation.ok, ...simulation.preview } : simulation,
    };
  }),

  simulate: question(labSetupSchema, ({ catalog }, input) => simulate(catalog, toSetup(catalog, input))),
});
