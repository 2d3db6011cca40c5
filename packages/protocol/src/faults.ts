import { z } from "zod";

export const MAX_FAULT_MS = 60_000;

export const faultSchema = z.strictObject({
  fault: z.enum(["death_save", "tick_commit", "slow_tick", "crash_after_commit", "broken_command"]),
  count: z.int().min(0).max(1_000_000).default(1),
  ms: z.int().min(0).max(MAX_FAULT_MS).default(1000),
});

/** A fault as it is asked for, and as it is armed. */
export type Fault = z.input<typeof faultSchema>;
export type ArmedFault = z.output<typeof faultSchema>;
