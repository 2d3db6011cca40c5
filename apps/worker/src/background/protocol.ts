import type { NewCheckpoint, RecountPosition } from "@sexton/db";
import type { CountsUpdate, HoursUpdate } from "@sexton/db/economy";
import type { LedgerCheck } from "@sexton/protocol";

export type FromBackground =
  | { kind: "recounted"; check: LedgerCheck }
  | { kind: "checkpoint"; checkpoint: NewCheckpoint }
  | { kind: "economyHours"; update: HoursUpdate }
  | { kind: "itemCounts"; update: CountsUpdate }
  | { kind: "recountPosition"; position: RecountPosition };
