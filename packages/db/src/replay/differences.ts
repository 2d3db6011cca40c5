// Sets what a replayed tick gives against what was stored.
import { isDeepStrictEqual } from "node:util";
import type { Result } from "@sexton/protocol";
import type { Journal, LedgerEntry, WorldState } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { readEntries } from "../ledger/read.ts";
import { readEvents } from "../log/events.ts";

export interface Difference {
  tick: number;
  /** Such as "result 3" or "ledger entry 1204". */
  record: string;
  /** Undefined on the side that lacks the record. */
  stored: unknown;
  replayed: unknown;
}

type Mismatch = Omit<Difference, "tick">;

/** Equal once stored: a field that is undefined is a field that is absent. */
function same(stored: unknown, replayed: unknown): boolean {
  const [storedJson, replayedJson] = [JSON.stringify(stored ?? null), JSON.stringify(replayed ?? null)];
  return storedJson === replayedJson || isDeepStrictEqual(JSON.parse(storedJson), JSON.parse(replayedJson));
}

function firstMismatch<T>(
  stored: readonly T[],
  replayed: readonly T[],
  name: (record: T, index: number) => string,
): Mismatch | undefined {
  for (let index = 0; index < Math.max(stored.length, replayed.length); index++) {
    const record = replayed[index] ?? stored[index];
    if (record === undefined || same(stored[index], replayed[index])) continue;
    return { record: name(record, index), stored: stored[index], replayed: replayed[index] };
  }
  return undefined;
}

export function compareResults(stored: readonly Result[], replayed: readonly Result[]): Mismatch | undefined {
  return firstMismatch(stored, replayed, (_, index) => `the result of command ${index + 1}`);
}

/** A tick with no input is not logged, so a replay doesn't know its wall time. */
const timeless = ({ timeMs: _timeMs, ...entry }: LedgerEntry) => entry;

/** Both are numbered without gaps, so a stored record that the replay lacks shows in the next one, or in the counters. */
export function compareJournal(db: Db, { ledger: entries, events }: Journal): Mismatch | undefined {
  const from = entries[0]?.id;
  const storedEntries = from === undefined ? [] : readEntries(db, { from, before: from + entries.length });
  const storedEvents = events[0] ? (readEvents(db, events[0].seq - 1, events.length) ?? []) : [];
  return (
    firstMismatch(storedEntries.map(timeless), entries.map(timeless), ({ id }) => `ledger entry ${id}`) ??
    firstMismatch(
      storedEvents.map(({ json }) => JSON.parse(json)),
      events,
      ({ seq }) => `event ${seq}`,
    )
  );
}

export function compareStates(stored: WorldState, replayed: WorldState): Mismatch | undefined {
  return (
    firstMismatch(stored.players, replayed.players, ({ playerId }) => `player ${JSON.stringify(playerId)}`) ??
    firstMismatch(stored.deaths, replayed.deaths, ({ deathId }) => deathId) ??
    firstMismatch(stored.gravestones, replayed.gravestones, ({ gravestoneId }) => gravestoneId) ??
    firstMismatch(stored.groundStacks, replayed.groundStacks, ({ entityId }) => entityId) ??
    firstMismatch(stored.nodes, replayed.nodes, ({ nodeId }) => `resource node ${JSON.stringify(nodeId)}`) ??
    firstMismatch([stored.removedNodeIds], [replayed.removedNodeIds], () => "the removed resource nodes") ??
    firstMismatch([stored.random], [replayed.random], () => "the random generator") ??
    firstMismatch([stored.counters], [replayed.counters], () => "the counters")
  );
}
