// The command log, its ids, the events and the positions. A row that can't be unpacked is carried over as it is: it
// fails format 2's checksum, so `verify` names it, and the world starts as it did before.
import type { Result } from "@sexton/protocol";
import type { TickInput } from "@sexton/sim";
import { UnreadableLog, unpack, unpackJson } from "@sexton/sqlite";
import { packEvents } from "../log/events.ts";
import { keyOfId } from "../log/ids.ts";
import { packTick } from "../log/tick-row.ts";
import { namesOf } from "../names/names.ts";
import { commandLog, eventPages } from "../schema/index.ts";
import { readPositions, savePositions } from "../world/positions.ts";
import { countRows, sameRowCount } from "./copy.ts";
import { estimateTotal } from "./source.ts";
import type { ConversionStep } from "./step.ts";

function unlessUnreadable<T>(convert: () => T, carriedOver: T): T {
  try {
    return convert();
  } catch (error) {
    if (error instanceof UnreadableLog) return carriedOver;
    throw error;
  }
}

const commands: ConversionStep<{ tick: number; input: Buffer; results: Buffer }> = {
  table: "command_log",
  subject: "the command log",
  batchRows: 1000,
  convert(rows, { target }) {
    const converted = rows.map(({ tick, input, results }) =>
      unlessUnreadable(
        () => packTick(namesOf(target), tick, unpackJson<TickInput>(input), unpackJson<Result[]>(results)),
        { tick, parts: Buffer.of(), commands: input, context: results, moves: null },
      ),
    );
    target.insert(commandLog).values(converted).run();
  },
  check: sameRowCount("command_log"),
};

const ids: ConversionStep<{ id: string; tick: number; position: number }> = {
  table: "command_ids",
  subject: "the commands' ids",
  batchRows: 20_000,
  convert(rows, { target }) {
    const insert = target.$client.prepare("insert into command_ids (key, tick, position) values (unhex(?, '-'), ?, ?)");
    for (const { id, tick, position } of rows) insert.run(keyOfId(id), tick, position);
  },
  check: sameRowCount("command_ids"),
  // The rest of a row and its index entry is about what a key and its place take.
  savedBytes: (source) => estimateTotal(source, "command_ids", "2 * octet_length(id)"),
};

const events: ConversionStep<{ last_seq: number; first_seq: number; tick: number; events: Buffer }> = {
  table: "event_pages",
  subject: "the events",
  batchRows: 1000,
  convert(rows, { target }) {
    const converted = rows.map(({ last_seq: lastSeq, first_seq: firstSeq, tick, events }) => ({
      lastSeq,
      firstSeq,
      tick,
      events: unlessUnreadable(() => packEvents({ lastSeq, tick }, unpack(events)), events),
    }));
    target.insert(eventPages).values(converted).run();
  },
  check: sameRowCount("event_pages"),
};

interface PositionRow {
  player_id: string;
  x: number;
  y: number;
  z: number;
  layer?: string | null;
}

/** They become one row, so they are converted at once. There are only as many as were online. */
const positions: ConversionStep = {
  table: "positions",
  subject: "the positions",
  batchRows: 100_000,
  convert() {},
  finish({ source, target }) {
    const rows = source.$client.prepare<[], PositionRow>("select * from positions").all();
    const placed = rows.map(({ player_id, x, y, z, layer }) => ({
      playerId: player_id,
      position: { x, y, z, layer: layer ?? undefined },
    }));
    savePositions(target, placed);
  },
  check: ({ source, target }) =>
    readPositions(target).size === countRows(source, "positions") ? [] : ["some players have lost their positions"],
};

export const LOG_STEPS: readonly ConversionStep[] = [positions, commands, ids, events];
