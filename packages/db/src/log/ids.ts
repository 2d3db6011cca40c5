// The table that finds a command by its id. Keys reach SQLite in hex, many in one JSON text, which is quicker than
// binding a buffer for each.
import { hash } from "node:crypto";
import { commandOf, type Input } from "@sexton/sim";
import { type Db, perConnection } from "@sexton/sqlite";

const UUID_7 = /^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}$/;

/**
 * An id's 16 bytes, in hex that may have dashes. A version 7 UUID is its own key, so a tick's ids share a few pages.
 * Any other id is hashed, with 8 in the place of the version, so that it can't meet the key of a UUID.
 */
export function keyOfId(id: string): string {
  if (UUID_7.test(id)) return id;
  const digest = hash("sha256", id);
  return `${digest.slice(0, 12)}8${digest.slice(13, 32)}`;
}

export interface PlacedId {
  id: string;
  position: number;
}

export interface KnownId extends PlacedId {
  tick: number;
}

const statements = perConnection(({ $client }) => ({
  remember: $client.prepare<[number, string]>(
    "insert into command_ids (key, tick, position) select unhex(key, '-'), ?, value from json_each(?)",
  ),
  find: $client.prepare<[string], { given: number; tick: number; position: number }>(
    `select ids.key as given, tick, position
     from json_each(?) ids cross join command_ids on command_ids.key = unhex(ids.value, '-')`,
  ),
  forget: $client.prepare<[string, number]>(
    "delete from command_ids where key in (select unhex(value, '-') from json_each(?)) and tick = ?",
  ),
}));

/** The ids among a tick's commands. */
export function idsIn(commands: readonly (Input | undefined)[]): PlacedId[] {
  const ids: PlacedId[] = [];
  commands.forEach((command, position) => {
    const id = command && commandOf(command)?.id;
    if (id !== undefined) ids.push({ id, position });
  });
  return ids;
}

export function rememberIds(db: Db, tick: number, ids: readonly PlacedId[]): void {
  if (ids.length === 0) return;
  statements(db).remember.run(tick, `{${ids.map(({ id, position }) => `"${keyOfId(id)}":${position}`).join()}}`);
}

/** Those of `ids` that a command has run under. */
export function findIds(db: Db, ids: readonly string[]): KnownId[] {
  if (ids.length === 0) return [];
  const found = statements(db).find.all(JSON.stringify(ids.map(keyOfId)));
  return found.map(({ given, tick, position }) => ({ id: ids[given] ?? "", tick, position }));
}

/** An id that was forgotten once and has run again in a later tick stays. */
export function forgetIds(db: Db, tick: number, ids: readonly PlacedId[]): void {
  statements(db).forget.run(JSON.stringify(ids.map(({ id }) => keyOfId(id))), tick);
}
