import type { LedgerCheck } from "@sexton/client";
import type { NewCheckpoint } from "@sexton/db";

export type FromBackground =
  { kind: "recounted"; check: LedgerCheck } | { kind: "checkpoint"; checkpoint: NewCheckpoint };
