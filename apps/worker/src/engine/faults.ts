import { type ArmedFault, type Fault, faultSchema } from "@sexton/protocol";

/** Stands in for a failure of the disk, and takes the same path. */
export class InjectedFault extends Error {
  override name = "InjectedFault";
}

/** The faults that are waiting to happen. Each is armed for `count` occasions, and a count of 0 disarms it. */
export class Faults {
  readonly #armed = new Map<Fault["fault"], ArmedFault>();

  arm(fault: Fault): void {
    this.#armed.set(fault.fault, faultSchema.parse(fault));
  }

  /** Uses up one occasion of the fault, if it is armed. */
  take(kind: Fault["fault"]): ArmedFault | undefined {
    const fault = this.#armed.get(kind);
    if (!fault || fault.count === 0) return undefined;
    fault.count--;
    return fault;
  }
}
