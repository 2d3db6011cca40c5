import { SIMULATION_VERSION, type WorldState } from "@sexton/sim";
import { eq, getTableColumns } from "drizzle-orm";
import { type Db, readTogether } from "../connection/connect.ts";
import { packJson, unpackJson } from "../log/packing.ts";
import { checkpoints } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";
import { readState } from "../world/reads.ts";

export type NewCheckpoint = Omit<typeof checkpoints.$inferSelect, "id">;
export type CheckpointHead = Omit<typeof checkpoints.$inferSelect, "state">;

export function packCheckpoint(
  state: WorldState,
  about: Pick<NewCheckpoint, "reason" | "timeMs" | "catalogId">,
): NewCheckpoint {
  const { reason, timeMs, catalogId } = about;
  return { tick: state.tick, timeMs, reason, simulationVersion: SIMULATION_VERSION, catalogId, state: packJson(state) };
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
  return row && unpackJson(row.state);
}
