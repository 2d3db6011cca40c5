import { SIMULATION_VERSION, type WorldState } from "@sexton/sim";
import { type Db, packJsonLines, readTogether, UnreadableLog, unpackJsonLines } from "@sexton/sqlite";
import { eq, getTableColumns } from "drizzle-orm";
import { checkpoints } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";
import { readState } from "../world/reads.ts";

export type NewCheckpoint = Omit<typeof checkpoints.$inferSelect, "id">;
export type CheckpointHead = Omit<typeof checkpoints.$inferSelect, "state">;

/** How many records of each list a line holds. A player may have a bank of thousands. */
const PER_LINE = { players: 50, deaths: 200, gravestones: 500, groundStacks: 2000, nodes: 2000 };
const LISTS = Object.keys(PER_LINE) as (keyof typeof PER_LINE)[];

/** The state with its lists empty, and then the lists in parts. */
function packState(state: WorldState): Buffer {
  const lines: Partial<WorldState>[] = [{ ...state, ...Object.fromEntries(LISTS.map((list) => [list, []])) }];
  for (const list of LISTS) {
    for (let from = 0; from < state[list].length; from += PER_LINE[list])
      lines.push({ [list]: state[list].slice(from, from + PER_LINE[list]) });
  }
  return packJsonLines(lines);
}

export function unpackState(packed: Buffer): WorldState {
  const lines = unpackJsonLines<WorldState>(packed);
  const [first] = lines;
  if (!first) throw new UnreadableLog("A checkpoint is empty");
  const lists = LISTS.map((list) => [list, lines.flatMap((line): unknown[] => line[list] ?? [])]);
  return { ...first, ...Object.fromEntries(lists) };
}

export function packCheckpoint(
  state: WorldState,
  about: Pick<NewCheckpoint, "reason" | "timeMs" | "catalogId">,
): NewCheckpoint {
  const { reason, timeMs, catalogId } = about;
  return {
    tick: state.tick,
    timeMs,
    reason,
    simulationVersion: SIMULATION_VERSION,
    catalogId,
    state: packState(state),
  };
}

/** Made from the stored world on any connection, so that the work is not the tick's. */
export function takeHourlyCheckpoint(db: Db): NewCheckpoint {
  const [meta, state] = readTogether(db, () => [readMeta(db), readState(db)] as const);
  return packCheckpoint(state, { ...meta, reason: "hourly" });
}

export function saveCheckpoint(db: Db, checkpoint: NewCheckpoint): void {
  db.insert(checkpoints).values(checkpoint).run();
}

/** Oldest first. */
export function listCheckpoints(db: Db): CheckpointHead[] {
  const { state: _state, ...head } = getTableColumns(checkpoints);
  return db.select(head).from(checkpoints).orderBy(checkpoints.id).all();
}

export function readCheckpointState(db: Db, id: number): WorldState | undefined {
  const row = db.select({ state: checkpoints.state }).from(checkpoints).where(eq(checkpoints.id, id)).get();
  return row && unpackState(row.state);
}
