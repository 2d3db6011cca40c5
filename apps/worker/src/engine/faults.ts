import { z } from "zod";

export const faultSchema = z.strictObject({
  fault: z.enum(["death_save", "tick_commit", "slow_tick", "crash_after_commit"]),
  count: z.int().min(0).max(1_000_000).default(1),
  ms: z.int().min(0).max(60_000).default(1000),
});
export type Fault = z.output<typeof faultSchema>;

/** Stands in for a failure of the disk, and takes the same path. */
export class InjectedFault extends Error {
  override name = "InjectedFault";
}

/** The faults that are waiting to happen. Each is armed for `count` occasions, and a count of 0 disarms it. */
export class Faults {
  readonly #armed = new Map<Fault["fault"], Fault>();

  arm(fault: z.input<typeof faultSchema>): void {
    this.#armed.set(fault.fault, faultSchema.parse(fault));
  }

  /** Uses up one occasion of the fault, if it is armed. */
  take(kind: Fault["fault"]): Fault | undefined {
    const fault = this.#armed.get(kind);
    if (!fault || fault.count === 0) return undefined;
    fault.count--;
    return fault;
  }
}
