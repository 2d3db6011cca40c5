import type { Position } from "@sexton/protocol";
import { UserError } from "@sexton/protocol";
import {
  type CatalogIndex,
  type DeathSetup,
  LOADOUT_ENTRY_SYNTAX,
  type Loadout,
  type LoadoutEntry,
  parseLoadoutEntry,
  searchItems,
  simulateDeath,
  spotInZone,
  zoneAt,
} from "@sexton/sim";
import { Command, InvalidArgumentError, Option } from "commander";
import { addSharedFlags, type SharedFlags } from "../flags/shared.ts";
import { workerUrlOption } from "../staff-client.ts";
import { LiveWorld } from "../test-death/live.ts";
import { describePreview, describeTimeline } from "../test-death/report.ts";
import { catalogFor, storedLoadout } from "../test-death/sources.ts";

const ZONES = { safe: "SAFE_AREA", wilderness: "WILDERNESS", arena: "DUEL_ARENA" } as const;

interface Flags extends SharedFlags {
  player?: string;
  zone?: keyof typeof ZONES;
  at?: Pick<Position, "x" | "z">;
  layer?: string;
  itemsKept?: number;
  killedBy?: string;
  killer?: string;
  duel?: boolean;
  offline?: boolean;
  live?: boolean;
  workerUrl: string;
  reason: string;
  json?: boolean;
}

const EXAMPLES = `
The rules come from --manifests, else from the world in the data folder, else from the bundled world.

Examples:
  sexton test-death dragon_scimitar:worn rune_platebody:worn shark:10 coins:50000
  sexton test-death 'dragon_scimitar:worn:{"charges":250}' --zone wilderness --items-kept 1
  sexton test-death --player alice --zone wilderness --live`;

export function testDeathCommand(): Command {
  const command = new Command("test-death")
    .description("Show what a death keeps and drops, and when: in a sandbox, or on a running world")
    .argument("[items...]", `what the player carries, each as ${LOADOUT_ENTRY_SYNTAX}`)
    .option("--player <id>", "start from what this real player has now")
    .addOption(new Option("--zone <zone>", "die in such a zone").choices(Object.keys(ZONES)).conflicts("at"))
    .option("--at <x,z>", "die on this spot (default: the respawn point)", spot)
    .option("--layer <id>", "die on this floor or in this instance")
    .option("--items-kept <count>", "keep this many units, as a skull or a prayer would have it", count)
    .option("--killed-by <name>", "what killed the player")
    .option("--killer <id>", "the player who killed them, and who gets a wilderness drop")
    .option("--duel", "die in a duel")
    .option("--offline", "die while logged out")
    .option("--live", "kill a test player on a running world, where no real player can see its items")
    .addOption(workerUrlOption("the running world's worker; implies --live"))
    .option("--reason <text>", "for the audit log, with --live", "test death")
    .option("--json", "print everything as JSON")
    .addHelpText("after", EXAMPLES);
  return addSharedFlags(command, ["manifests", "data"]).action((items: string[], flags: Flags) =>
    // The variable is set for other commands too, so it alone must not turn a dry run into a live one.
    run(items, { ...flags, live: flags.live || command.getOptionValueSource("workerUrl") === "cli" }),
  );
}

async function run(items: string[], flags: Flags): Promise<void> {
  const { player } = flags;
  if (items.length === 0 && player === undefined) {
    throw new UserError("Name what the player carries, as in `sexton test-death shark:10 coins:500`, or use --player.");
  }
  const { catalog, source } = catalogFor(flags);
  const world = flags.live ? new LiveWorld(flags) : undefined;
  const copied =
    player === undefined
      ? []
      : ((await world?.loadoutOf(player, catalog.rules)) ?? storedLoadout(flags, player, catalog.rules));
  const typed = items.map(parseLoadoutEntry);
  for (const entry of typed) checkData(catalog, entry);
  const setup = setupOf(catalog, [...copied, ...typed], flags);
  const print = (json: object, ...text: string[]) => console.log(flags.json ? JSON.stringify(json) : text.join("\n\n"));

  if (world) {
    const { death, preview } = await world.trigger(catalog, setup, flags.reason);
    const { deathId, playerId, tick } = death;
    const heading = `${playerId} died at tick ${tick} on ${flags.workerUrl}. Follow it in the console at /deaths/${deathId}`;
    print({ deathId, playerId, preview, death }, heading, describePreview(preview));
    return;
  }
  for (const entry of typed) checkKnown(catalog, entry, source);
  const simulation = simulateDeath(catalog, setup);
  if (!simulation.ok) throw new UserError(simulation.message);
  const { preview, timeline } = simulation;
  print({ preview, timeline }, `In a sandbox on ${source}.`, describePreview(preview), describeTimeline(timeline));
}

function setupOf(catalog: CatalogIndex, loadout: Loadout, flags: Flags): DeathSetup {
  const { zone, at, layer, itemsKept, killedBy, killer: killerId, duel: inDuel, offline } = flags;
  const found = zone ? spotInZone(catalog, ZONES[zone]) : { ...catalog.rules.respawnPosition, ...at };
  if (!found) throw new UserError(`This world's map has no ${zone} zone.`);
  const position = layer === undefined ? found : { ...found, layer };
  if (zone && zoneAt(catalog, position) !== ZONES[zone]) {
    throw new UserError(
      `Layer ${JSON.stringify(layer)} has another zone where --zone ${zone} lies. Give the spot with --at.`,
    );
  }
  return { loadout, position, itemsKept, killedBy, killerId, inDuel, offline };
}

/** Data that isn't JSON is read as part of the id. */
function checkData(catalog: CatalogIndex, { itemId }: LoadoutEntry): void {
  if (!itemId.includes(":{") || catalog.items.has(itemId)) return;
  throw new UserError(
    `The data in ${JSON.stringify(itemId)} isn't a JSON object. Quote it from the shell, as in 'whip:{"charges":5}'.`,
  );
}

function checkKnown(catalog: CatalogIndex, { itemId }: LoadoutEntry, source: string): void {
  if (catalog.items.has(itemId)) return;
  const alike = searchItems(catalog, itemId, 3).map(({ id }) => id);
  const hint = alike.length > 0 ? `Did you mean ${alike.join(" or ")}?` : `Write each as ${LOADOUT_ENTRY_SYNTAX}.`;
  throw new UserError(`There is no item ${JSON.stringify(itemId)} in ${source}. ${hint}`);
}

function spot(text: string): Pick<Position, "x" | "z"> {
  const [, x, z] = /^\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*$/.exec(text) ?? [];
  if (x === undefined) throw new InvalidArgumentError("It must be two numbers, such as 150,-20.");
  return { x: Number(x), z: Number(z) };
}

function count(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError("It must be a whole number, 0 or more.");
  return Number(text);
}
