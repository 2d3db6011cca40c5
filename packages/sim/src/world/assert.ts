/** A bug in the simulation. The world in memory can no longer be trusted, so the tick that hit it is never committed. */
export class BrokenInvariant extends Error {
  override name = "BrokenInvariant";
}

export function assert(condition: unknown, invariant: string): asserts condition {
  if (!condition) throw new BrokenInvariant(invariant);
}

/** Looks up a record that another record refers to. */
export function mustGet<Id, T>(records: ReadonlyMap<Id, T>, id: Id): T {
  const record = records.get(id);
  if (record === undefined) throw new BrokenInvariant(`${JSON.stringify(id)} is referred to but is not in the world`);
  return record;
}
