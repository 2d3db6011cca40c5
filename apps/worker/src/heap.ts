import { setFlagsFromString } from "node:v8";

const V8_FLAGS = [
  // On a large machine V8 would let each heap grow to four times what is live before collecting it.
  "--heap-growing-percent=30",
  // Collects a tick's garbage once it has been answered, and not in the middle of the next.
  "--minor-gc-task-trigger=25",
  // Loading a world would teach V8 to put records straight into the old heap, though most of a tick's die with it.
  "--no-allocation-site-pretenuring",
];

/** Fits garbage collection to ticks, in every thread. docs/performance.md has what it gains. */
export function tuneHeap(): void {
  for (const flag of V8_FLAGS) setFlagsFromString(flag);
}
