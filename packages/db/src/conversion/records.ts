// Deaths, gravestones, ground stacks and holdings. JSON that can't be read is carried over as it is: it fails format 2's
// checks, so `verify` names the record, and nothing that a person could still mend is lost.
import type { GravestoneRemovalCause, ZoneType } from "@sexton/protocol";
import { type Death, positionAt } from "@sexton/sim";
import { type Db, perConnection, prepareInsert } from "@sexton/sqlite";
import { namesOf } from "../names/names.ts";
import { containerSlots, deaths, gravestones, groundStacks, holdings } from "../schema/index.ts";
import { packDeathContents } from "../world/death-contents.ts";
import { deathRow } from "../world/deaths.ts";
import { packGravestoneItems } from "../world/gravestones.ts";
import { deathNumberOf, gravestoneNumberOf } from "../world/ids.ts";
import { packHoldings } from "../world/saved-holdings.ts";
import { stackRow } from "../world/stacks.ts";
import { sameRowCount } from "./copy.ts";
import { refoldedFates } from "./fates.ts";
import { estimateTotal } from "./source.ts";
import type { ConversionStep } from "./step.ts";

type Flag = 0 | 1;

interface Placed {
  x: number;
  y: number;
  z: number;
  layer: string | null;
}

interface Units {
  item_id: string;
  quantity: number;
  stacked: Flag;
  instance_id: string | null;
  data: string | null;
}

const inserts = perConnection((db) => ({
  deaths: prepareInsert(db, deaths),
  gravestones: prepareInsert(db, gravestones),
  stacks: prepareInsert(db, groundStacks),
  holdings: prepareInsert(db, holdings),
  slots: prepareInsert(db, containerSlots),
}));

function unlessUnreadable<T>(convert: () => T, carryOver: () => T): T {
  try {
    return convert();
  } catch (error) {
    // JSON of the wrong shape causes the last two.
    if ([SyntaxError, TypeError, RangeError].some((kind) => error instanceof kind)) return carryOver();
    throw error;
  }
}

/** A step for a table that keeps a row for each that it had. */
function rowByRow<Row>(
  table: string,
  subject: string,
  convert: (rows: Row[], target: Db) => void,
): ConversionStep<Row> {
  return {
    table,
    subject,
    batchRows: 2000,
    convert: (rows, { target }) => convert(rows, target),
    check: sameRowCount(table),
  };
}

interface OldDeath extends Placed {
  serial: number;
  death_id: string;
  player_id: string;
  test: Flag;
  live: Flag;
  lock_open: Flag;
  tick: number;
  time_ms: number;
  zone_type: ZoneType;
  killed_by: string;
  killer_id: string | null;
  was_online: Flag;
  respawned_tick: number | null;
  gravestone_id: string | null;
  ground_item_ids: string;
  carried: string;
  fates: string;
  lock: string | null;
}

function convertDeath(row: OldDeath, target: Db) {
  const head: Death = {
    deathId: row.death_id,
    playerId: row.player_id,
    test: row.test === 1,
    tick: row.tick,
    timeMs: row.time_ms,
    zoneType: row.zone_type,
    position: positionAt(row.x, row.y, row.z, row.layer),
    killedBy: row.killed_by,
    killerId: row.killer_id,
    wasOnline: row.was_online === 1,
    carried: [],
    fates: [],
    lock: null,
    respawnedTick: row.respawned_tick,
    gravestoneId: row.gravestone_id,
    groundItemIds: [],
  };
  const lists = `{"carried":${row.carried},"fates":${row.fates},"lock":${row.lock},"groundItemIds":${row.ground_item_ids}}`;
  const contents = unlessUnreadable(
    () => {
      const death: Death = { ...head, ...JSON.parse(lists) };
      return packDeathContents(namesOf(target), { ...death, fates: refoldedFates(target, death) });
    },
    () => Buffer.from(lists),
  );
  const flags = { live: row.live === 1, lockOpen: row.lock_open === 1 };
  return Object.assign(deathRow(target, head, contents), flags, { serial: row.serial });
}

interface OldGravestone {
  gravestone_id: string;
  death_id: string;
  spawned_tick: number;
  warning_tick: number | null;
  expires_at_tick: number;
  paused_at_tick: number | null;
  removed_tick: number | null;
  removal_cause: GravestoneRemovalCause | null;
  items: string;
}

const convertGravestone = (row: OldGravestone, target: Db) => ({
  number: gravestoneNumberOf(row.gravestone_id),
  death: deathNumberOf(row.death_id),
  spawnedTick: row.spawned_tick,
  warningTick: row.warning_tick,
  expiresAtTick: row.expires_at_tick,
  pausedAtTick: row.paused_at_tick,
  removedTick: row.removed_tick,
  removalCause: row.removal_cause,
  items: unlessUnreadable(
    () => packGravestoneItems(target, row.gravestone_id, JSON.parse(row.items)),
    () => Buffer.from(row.items),
  ),
});

interface OldStack extends Placed, Units {
  serial: number;
  test: Flag;
  despawn_tick: number;
  dropped_by: string | null;
  loot_protection_tick: number | null;
  lots: string;
}

function convertStack(row: OldStack, target: Db) {
  const stack = {
    serial: row.serial,
    itemId: row.item_id,
    quantity: row.quantity,
    stacked: row.stacked === 1,
    test: row.test === 1,
    position: positionAt(row.x, row.y, row.z, row.layer),
    despawnTick: row.despawn_tick,
    droppedBy: row.dropped_by,
    lootProtectionTick: row.loot_protection_tick,
    lots: [],
  };
  const instance =
    row.instance_id === null ? "" : `,"instanceId":${JSON.stringify(row.instance_id)},"data":${row.data}`;
  const extras = `{"lots":${row.lots}${instance}}`;
  return unlessUnreadable(
    () => stackRow(namesOf(target), { ...stack, ...JSON.parse(extras) }),
    () => ({ ...stackRow(namesOf(target), stack), extras }),
  );
}

const convertHoldings = (row: { player_id: string; through_entry: number; holdings: string }, target: Db) => ({
  player: namesOf(target).intern(row.player_id),
  throughEntry: row.through_entry,
  contents: unlessUnreadable(
    () => packHoldings(target, row.player_id, JSON.parse(row.holdings)),
    () => Buffer.from(row.holdings),
  ),
});

interface OldSlot extends Units {
  player_id: string;
  container: string;
  slot: number;
  arrival: number;
}

const convertSlot = (row: OldSlot, target: Db) => ({
  player: namesOf(target).intern(row.player_id),
  container: namesOf(target).intern(row.container),
  slot: row.slot,
  arrival: row.arrival,
  item: namesOf(target).intern(row.item_id),
  quantity: row.quantity,
  stacked: row.stacked === 1,
  instanceId: row.instance_id,
  data: row.data,
});

export const RECORD_STEPS: readonly ConversionStep[] = [
  {
    ...rowByRow<OldDeath>("deaths", "the deaths", (rows, db) =>
      inserts(db).deaths(rows.map((row) => convertDeath(row, db))),
    ),
    // Their JSON shrinks to well under half.
    savedBytes: (source) => estimateTotal(source, "deaths", "octet_length(concat(carried, fates, lock)) / 2"),
  },
  rowByRow<OldGravestone>("gravestones", "the gravestones", (rows, db) =>
    inserts(db).gravestones(rows.map((row) => convertGravestone(row, db))),
  ),
  rowByRow<OldStack>("ground_stacks", "the ground", (rows, db) =>
    inserts(db).stacks(rows.map((row) => convertStack(row, db))),
  ),
  rowByRow<Parameters<typeof convertHoldings>[0]>("holdings", "the holdings", (rows, db) =>
    inserts(db).holdings(rows.map((row) => convertHoldings(row, db))),
  ),
  rowByRow<OldSlot>("container_slots", "the containers", (rows, db) =>
    inserts(db).slots(rows.map((row) => convertSlot(row, db))),
  ),
];
