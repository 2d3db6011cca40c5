// The one order of the rows of all the files, and how a URL names a place in it. Only a fleet's URLs name worlds.

/** `time.source.row`, and then `.world` for a world's row. */
export const CURSOR = /^(\d{1,15})\.(world|staff)\.(\d{1,15})(?:\.([\w.-]{1,64}))?$/;
/** The last row of the only world, or a `world:row,` for each. Then a dot, and the last row of the staff file. */
export const AS_OF = /^(\d{1,15}|(?:[\w.-]{1,64}:\d{1,15},)*)\.(\d{1,15})$/;

interface File {
  source: "world" | "staff";
  /** In the staff file, the world that a row is about, if any. */
  worldId: string | null;
}
export type Position = File & { timeMs: number; id: number };

/** The worlds by their ids, and then the staff file. */
function compareFiles(a: File, b: File): number {
  if (a.source === "staff" || b.source === "staff") return Number(a.source === "staff") - Number(b.source === "staff");
  return a.worldId === b.worldId ? 0 : (a.worldId ?? "") < (b.worldId ?? "") ? -1 : 1;
}

/** Within a millisecond file by file, and within a file higher ids before lower. */
export const newestFirst = (a: Position, b: Position) => b.timeMs - a.timeMs || compareFiles(a, b) || b.id - a.id;

export function cursorAt({ timeMs, source, id, worldId }: Position, namesWorlds: boolean): string {
  return [timeMs, source, id, ...(namesWorlds && source === "world" ? [worldId] : [])].join(".");
}

/** Where the cursor lies among the rows of one file. */
export function placeIn(file: File, cursor = "") {
  const [, timeMs, source, id, worldId = file.worldId] = CURSOR.exec(cursor) ?? [];
  if (timeMs === undefined) return undefined;
  const order = compareFiles(file, { source: source === "staff" ? "staff" : "world", worldId });
  return { timeMs: Number(timeMs), id: order === 0 ? Number(id) : order > 0 ? Number.MAX_SAFE_INTEGER : 0 };
}

export function writeAsOf(
  worlds: { worldId: string; lastId: number }[],
  staff: { lastId: number },
  namesWorlds: boolean,
) {
  const named = worlds.map(({ worldId, lastId }) => `${worldId}:${lastId},`).join("");
  return `${namesWorlds ? named : (worlds[0]?.lastId ?? 0)}.${staff.lastId}`;
}

/** Undefined for a world that wasn't read then, all of whose rows are therefore wanted. */
export function lastIdIn({ source, worldId }: File, asOf = ""): number | undefined {
  const [, ofWorlds, ofStaff] = AS_OF.exec(asOf) ?? [];
  if (ofWorlds === undefined) return undefined;
  if (source === "staff") return Number(ofStaff);
  const part = ofWorlds.split(",").find((each) => /^\d+$/.test(each) || each.startsWith(`${worldId}:`));
  return part === undefined ? undefined : Number(part.split(":").at(-1));
}
