import { cpSync, readFileSync } from "node:fs";
import { openWorldReader, readHoldings, readMeta, verifyWorld } from "@sexton/db";
import { tinyCatalog, WITH_CONTAINERS } from "@sexton/sim/testing";
import { closingAfter, connect, dataFiles, packagePath } from "@sexton/sqlite";
import { createStaffDb, verifyStaff } from "@sexton/staff";
import { beforeAll, describe, expect, test } from "vitest";
import { editLedger, withEntryChanged, withoutEntries } from "../../packages/db/src/ledger/ledger.fixture.ts";
import { keyOfId } from "../../packages/db/src/log/ids.ts";
import { editDeath, editSavedHoldings } from "../../packages/db/src/world/records.fixture.ts";
import { STAFF, scratchDir, TestEngine } from "../harness/index.ts";
import { releasedFolder } from "../history/formats/stored.ts";

const healthy = releasedFolder("1-rich");

beforeAll(() => {
  const engine = new TestEngine({ dataDir: healthy, catalog: tinyCatalog(WITH_CONTAINERS) });
  engine.send(
    { type: "player.join", playerId: "banker" },
    { type: "item.grant", playerId: "banker", itemId: "shark", quantity: 2 },
    { type: "item.grant", playerId: "banker", itemId: "dragon_scimitar", quantity: 1, data: { charges: 9 } },
    { type: "item.grant", playerId: "banker", container: "bank", itemId: "bones", quantity: 40 },
    {
      type: "item.grant",
      playerId: "banker",
      container: "bank",
      itemId: "dragon_scimitar",
      quantity: 1,
      data: { charges: 5 },
    },
  );
  const hopper = { playerId: "hopper", toWorld: "south" };
  engine.send(
    { type: "player.import", playerId: "hopper" },
    { type: "player.transferOut", ...hopper },
    { type: "staff.learnHop", ...hopper, home: readMeta(engine.db).worldId, expectedHop: 1, hop: 2, ...STAFF },
    { type: "staff.compensate", playerId: "hopper", items: [{ itemId: "bones", quantity: 1 }], ...STAFF },
    { type: "staff.sendParcel", parcelId: "p1", ...hopper, ...STAFF },
  );
  engine.close();
  createStaffDb(healthy).$client.close();
});

const counterIs = (name, value) => `update world set counters = json_set(counters, '$.${name}', ${value})`;
const SENT_TWICE = `x'${keyOfId("sent-twice")}'`;
const name = (text) => `(select id from names where name = '${text}')`;
const COINS = `(select serial from ground_stacks where item = ${name("coins")} and death = 12)`;
/** Empties an index of the rows that meet `where`, and leaves it claiming to hold them. */
const thinIndex = (name, on, where) => (file) => {
  const sql = file.prepare("select sql from sqlite_master where name = ?").pluck().get(name);
  file.exec(`drop index ${name}; create index ${name} on ${on} where not (${where}); pragma writable_schema = on`);
  file.prepare("update sqlite_master set sql = ? where name = ?").run(sql, name);
};

/** Makes some deaths' entries so heavy that they fill a span, which is then indexed. */
const inLongLedger = (harm) => (file, db) => {
  const data = { note: "x".repeat(132_000) };
  let heavy = 0;
  editLedger(db, (entries) => entries.map((entry) => (entry.deathId && heavy++ < 33 ? { ...entry, data } : entry)));
  file.exec(harm);
};

/** By file and table: each damage, with what verify must say of it. */
const DAMAGE = {
  world: {
    __drizzle_migrations: [["delete from __drizzle_migrations where rowid = 1", /lost the record of migration/]],
    audit: [
      ["update audit set actor = 'Eve' where id = 2", /row 2 was changed/],
      ["drop index audit_by_death", /lost index audit_by_death/],
    ],
    catalogs: [
      ["delete from catalogs where id = (select catalog_id from world)", /Catalog \d+.* is missing/],
      ["update catalogs set catalog = '{'", /catalogs is damaged: its catalog is not JSON/],
    ],
    characters: [
      ["delete from characters", /"hopper" from "main" is not marked with their last hop/],
      ["update characters set last = 1", /"hopper" from "main" is not marked with their last hop/],
      ["update characters set is_player = 0", /"hopper" is not marked as the character of their last hop/],
    ],
    hops: [
      ["delete from hops where id = 1", /Hop record 1 is missing/],
      ["update hops set hop = 0 where id = 2", /Hop record 2 has a lower number/],
      ["update hops set to_world = 'east' where id = 1", /Hop record 1 is not the transfer that it was/],
      ["update hops set cargo = x'00' where id = 1", /cargo of hop record 1 fails its checksum/],
      ["update players set online = 1 where player_id = 'hopper'", /"hopper" is away, but is online/],
    ],
    parcels: [
      ["update parcels set to_world = 'east'", /parcel .*"p1".* fails its checksum/],
      ["update parcels set id = 2", /Parcel number 1 is missing/],
    ],
    checkpoints: [
      ["update checkpoints set state = x'00' where id = 3", /checkpoint 3 from being checked/],
      ["update checkpoints set tick = 7 where id = 3", /Checkpoint 3 is not of tick 7/],
      ["delete from checkpoints where id = 3", /Checkpoint 3 is missing/],
      ["delete from checkpoints", /Every checkpoint is missing/],
    ],
    command_ids: [
      [`delete from command_ids where key = ${SENT_TWICE}`, /Command id "sent-twice" of tick \d+ is missing/],
      [`update command_ids set position = 0 where key = ${SENT_TWICE}`, /"sent-twice".*points to another command/],
    ],
    command_log: [
      ...["parts", "commands", "context", "moves"].map((column) => [
        `update command_log set ${column} = x'00' where tick = 9`,
        /commands of tick 9 from being checked/,
      ]),
      [
        "update command_log set (parts, commands) = (select parts, commands from command_log where tick = 110) where tick = 9",
        /of tick 9 fails its checksum/,
      ],
      ["delete from command_log where tick = (select max(tick) from command_ids)", /command log has lost tick/],
    ],
    container_slots: [
      ["delete from container_slots where slot = 0", /"banker" \(container:bank\) holds 40 fewer of "bones"/],
      [
        `update container_slots set container = ${name("bones")}`,
        /"banker" \(container:bones\) holds 40 more of "bones"/,
      ],
      [`update container_slots set player = ${name("bones")}`, /"bones" is missing, though container_slots names them/],
      [`update container_slots set data = '{"charges":6}' where slot = 1`, /with other data than the ledger says/],
      ["update container_slots set instance_id = null", /1 fewer of "dragon_scimitar" \(\S+\)/],
      [
        (file, db) => {
          const { instanceId } = readHoldings(db, "banker").inventory.find(({ data }) => data);
          file.prepare("update container_slots set instance_id = ? where slot = 1").run(instanceId);
        },
        /exists twice: Player "banker" \(inventory\) and Player "banker" \(container:bank\)/,
      ],
    ],
    deaths: [
      [`delete from deaths where player = ${name("lost")}`, /death_5 is missing, though ledger names it/],
      [`delete from deaths where player = ${name("duellist")}`, /^death_15 is missing$/m],
      [`delete from deaths where player = ${name("logged-out")}`, /^death_16 is missing$/m],
      [
        `update deaths set live = 0 where player = ${name("with-pile")}`,
        /death_12 is marked as settled, but still has items on the ground/,
      ],
      [`update deaths set live = 1 where player = ${name("lost")}`, /death_5 is marked as live, but is settled/],
      [
        `update deaths set live = 0 where player = ${name("logged-out")}`,
        /death_16 is marked as settled, but its lock holds/,
      ],
      [`update deaths set lock_open = 0 where player = ${name("with-pile")}`, /death_12 is marked as unlocked/],
      [
        (_file, db) => editDeath(db, "death_12", ({ groundItemIds }) => groundItemIds.pop()),
        /death_12 and ground_\d+ disagree/,
      ],
      ["update deaths set gravestone = null", /death_11 and its gravestone disagree/],
      ["update deaths set contents = substr(contents, 2) where serial = 3", /death_3 fails its checksum/],
      [
        "update deaths set contents = (select contents from deaths where serial = 4) where serial = 3",
        /death_3 fails its checksum/,
      ],
      ["update deaths set zone_type = 7 where serial = 3", /a death has the zone 7/],
      [thinIndex("deaths_by_player", "deaths (player)", "serial = 5"), /row 5 missing from index deaths_by_player/],
    ],
    event_pages: [
      ["delete from event_pages where tick = 110", /Events \d+ to \d+ are missing/],
      [
        "delete from event_pages where last_seq = (select max(last_seq) from event_pages)",
        /Events \d+ to \d+ are missing/,
      ],
      ["update event_pages set first_seq = first_seq - 1 where tick = 110", /holds another number/],
      ["update event_pages set events = x'00' where tick = 110", /events up to \d+ from being checked/],
    ],
    gravestones: [
      ["delete from gravestones where death = 1", /gravestone_1 is missing/],
      ["update gravestones set death = 11 where death = 1", /death_11 has 2 gravestones/],
      ["update gravestones set items = substr(items, 2)", /gravestone_\d+ fails its checksum/],
      ["update gravestones set removed_tick = 5", /has gone, but still holds items/],
      ["drop table gravestones", /lost table gravestones/],
    ],
    ground_stacks: [
      [
        `update ground_stacks set extras = '{"lots":[{"quantity":1,"deathId":"death_12"}]}' where serial = ${COINS}`,
        /holds 50000, but its lots add up to 1$/m,
      ],
      [
        `update ground_stacks set extras = '{"lots":[{"quantity":0,"deathId":"death_12"},{"quantity":50000}]}' where serial = ${COINS}`,
        /a lot of no units[\s\S]*death_12: its fates and the lots on the ground differ by 50000/,
      ],
      [
        `update ground_stacks set extras = '{' where serial = ${COINS}`,
        /ground_\d+ is damaged: its extras are not JSON/,
      ],
      [`update ground_stacks set item = ${name("bones")} where serial = ${COINS}`, /50000 more of "bones"/],
      [`delete from ground_stacks where serial = ${COINS}`, /50000 fewer of "coins"/],
    ],
    holdings: [
      [`update holdings set contents = x'00' where player = ${name("veteran")}`, /saved holdings of player "veteran"/],
      [
        (_file, db) => editSavedHoldings(db, "banker", ({ inventory }) => Object.assign(inventory[1], { slot: 0 })),
        /"banker" \(inventory\) has two stacks in slot 0/,
      ],
      [`delete from holdings where player = ${name("veteran")}`, /"veteran".*fewer of "shark"/],
      [`update holdings set through_entry = 99999 where player = ${name("veteran")}`, /behind saved holdings at 99999/],
    ],
    ledger_ordinary: [
      [(_, db) => withEntryChanged(readMeta(db).counters.ledgerEntry, { id: 9999 })(db), /Ledger entry \d+ .*missing/],
      [(_, db) => withoutEntries(({ id }) => id >= 100 && id <= 102)(db), /Ledger entry 100 to 102 are missing/],
      [(_, db) => withEntryChanged(100, { quantity: 0 })(db), /Ledger entry 100 moves no units/],
      ["update ledger_ordinary set entries = x'00'", /Ordinary ledger block 0 .* fails its checksum/],
    ],
    ledger_permanent: [
      [
        (_, db) => withoutEntries(({ deathId, toKind }) => deathId === "death_1" && toKind === "gravestone")(db),
        /death_1: its fates don't follow/,
      ],
      ["delete from ledger_permanent", /Ledger entry \d+ to \d+ are missing/],
      [
        thinIndex("ledger_permanent_by_entry", "ledger_permanent (first_entry)", "number = 0"),
        /missing from index ledger_permanent_by_entry/,
      ],
    ],
    ledger_index: [[inLongLedger("update ledger_index set page = x'00'"), /index of permanent ledger span 0 .* fails/]],
    ledger_spans: [[inLongLedger("delete from ledger_spans"), /span 0 disagrees with its blocks on death keys/]],
    ledger_recount: [["insert into ledger_recount values (5, x'00')", /recount's position at entry 5 fails/]],
    names: [["update names set name = 'whale' where name = 'shark'", /Name \d+ fails its checksum/]],
    nodes: [["update nodes set respawn_tick = null, depleted_at_tick = 1", /node "rock" is depleted without/]],
    opening_balances: [["update opening_balances set quantity = quantity + 1", /"veteran".*1 fewer of "coins"/]],
    former_names: [
      [
        "insert into former_names values (9, 'ghost', 'Ghost', 'ghost', 0)",
        /"ghost" is missing, though they have a former/,
      ],
      ["insert into former_names values (9, 'lost', 'Ghost', 'other', 0)", /name search disagrees with player "lost"/],
    ],
    erasures: [
      ["update players set erased_at_tick = 1 where player_id = 'lost'", /"lost" and the list of erasures disagree/],
    ],
    player_names: [
      ["insert into player_names (player_names) values ('delete-all')", /name search disagrees with player "lost"/],
      ["insert into player_names (rowid, name, player_id) values (999, 'Ghost', 'ghost')", /holds player number 999/],
      ["drop trigger player_names_add", /lost trigger player_names_add/],
    ],
    player_names_config: [["update player_names_config set v = 99 where k = 'version'", /invalid fts5 file format/]],
    player_names_data: [["delete from player_names_data where id > 10", /name search|player_names/]],
    player_names_docsize: [["delete from player_names_docsize where id = 2", /name search|player_names/]],
    player_names_idx: [["update player_names_idx set pgno = 99", /name search|player_names/]],
    players: [
      ["delete from players where player_id = 'lost'", /Player "lost" is missing, though deaths names them/],
      ["update players set serial = 999 where player_id = 'rival'", /name search disagrees with player "rival"/],
      ["update players set live = 0 where player_id = 'logged-out'", /"logged-out" is marked as not live/],
      ["update players set death_id = null", /"logged-out" and death_16 disagree on whether they are dead/],
      ["update players set duel_opponent_id = null where player_id = 'rival'", /"duellist" duels someone who is not/],
    ],
    positions: [
      ["delete from positions", /"rival" is online without a position/],
      ["update positions set online = x'00'", /list of positions fails its checksum/],
      ["update players set online = 0 where player_id = 'rival'", /"rival" is offline with the position of an online/],
    ],
    removed_nodes: [["insert into removed_nodes values ('rock')", /node "rock" is marked as removed, but is there/]],
    tick_minutes: [["update tick_minutes set last_tick = 9999", /behind tick_minutes at 9999/]],
    tick_timings: [["update tick_timings set phases_ms = 'x' where tick = 50", /Row 50 .* tick_timings is damaged/]],
    world: [
      ...["event", "ledgerEntry", "death", "gravestone", "groundStack", "testPlayer"].map((name) => [
        counterIs(name, `counters ->> '${name}' - 1`),
        new RegExp(`The ${name} counter is \\d+, which is behind`),
      ]),
      [counterIs("ledgerEntry", "counters ->> 'ledgerEntry' + 1"), /Ledger entry \d+ is missing/],
      ["update world set tick = 100", /The tick is 100, which is behind command_log/],
      ["update world set pruned_through_entry = 100", /of "\w+" than the ledger says/],
      ["update world set saved_through_entry = 0", /mark of saved holdings is 0/],
    ],
  },
  staff: {
    __drizzle_migrations: [["update __drizzle_migrations set created_at = 1", /lost the record of migration/]],
    audit: [["update audit set actor = 'Eve' where id = 2", /staff audit log: row 2 was changed/]],
    audit_end: [["delete from audit_end", /not the row that the chain ended with/]],
    credentials: [["delete from credentials", /"Sam" has no password/]],
    incidents: [["delete from incidents", /requests refers to a row of incidents that is missing/]],
    members: [
      ["delete from members where name = 'Sam'", /credentials refers to a row of members/],
      ["update members set role = 'owner' where name = 'Sam'", /"Sam" has no known role/],
    ],
    notes: [
      ["update notes set text = 'Nothing to see'", /note by "Sam" on player "lost" disagrees/],
      ["delete from notes", /note by "Sam" on player "lost" disagrees/],
    ],
    requests: [
      ["delete from requests where id = 3", /Request 3 is missing/],
      ["update requests set state = 'waiting' where id = 4", /Request 4 is waiting, but was delivered or closed/],
      ["update requests set state = 'delivered' where id = 3", /Request 3 is delivered, but has no record/],
      ["update requests set state = 'lost' where id = 3", /Request 3 is in no known state/],
      [thinIndex("requests_by_state", "requests (state)", "id = 3"), /missing from index requests_by_state/],
    ],
    sessions: [["update sessions set user_id = 'nobody'", /sessions refers to a row of members/]],
  },
};

function problemsIn(dataDir) {
  return [...closingAfter(openWorldReader(dataDir), verifyWorld).problems, ...verifyStaff(dataDir).problems];
}

test("verify passes the world before it is damaged", () => expect(problemsIn(healthy)).toEqual([]));

describe.each(["world", "staff"])("in the %s file", (which) => {
  test("every table is damaged here, or the manual says why verify can't tell", () => {
    const tables = closingAfter(connect(dataFiles(healthy)[which], { readonly: true }), ({ $client }) =>
      $client.prepare("select name from sqlite_master where type = 'table' and name not like 'sqlite%'").pluck().all(),
    );
    const [, limits] = readFileSync(packagePath("docs", "verify.md"), "utf8").split(/### What it can't tell|## Replay/);
    expect(tables.filter((table) => !DAMAGE[which][table] && !limits.includes(`\`${table}\``))).toEqual([]);
  });

  const cases = Object.entries(DAMAGE[which]).flatMap(([table, harms]) =>
    harms.map(([harm, named]) => ({ table, harm, named })),
  );
  test.each(cases)("verify names damage to $table: $named", ({ harm, named }) => {
    const dataDir = scratchDir();
    cpSync(healthy, dataDir, { recursive: true });
    closingAfter(connect(dataFiles(dataDir)[which]), (db) => {
      const file = db.$client;
      file.unsafeMode().pragma("foreign_keys = off");
      if (typeof harm === "string") file.exec(harm);
      else harm(file, db);
    });
    expect(problemsIn(dataDir).join("\n")).toMatch(named);
  });
});
