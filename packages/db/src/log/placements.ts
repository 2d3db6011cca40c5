// A list of players and where each is, as columns. A tick's moves and the online players' positions are both such lists.
import type { Position } from "@sexton/protocol";
import { type ColumnReader, type ColumnWriter, columnWriters, packColumns, unpackColumns } from "@sexton/sqlite";

const COLUMNS = ["player", "x", "y", "z", "floats", "layer"] as const;
/** Larger coordinates are stored as floats, so that their codes need not be safe integers. */
const LARGEST_CODED = 2 ** 31;

export interface Placement {
  playerId: string;
  position: Position;
}

/** `numberOf` gives the number of each player's name. */
export function packPlacements(
  placements: Iterable<Placement>,
  numberOf: (placement: Placement) => number,
  label: string,
): Buffer {
  const columns = columnWriters(COLUMNS);
  const { player, x, y, z, floats, layer } = columns;
  let previous = 0;
  for (const placement of placements) {
    const { position } = placement;
    const number = numberOf(placement);
    player.int(number - previous);
    previous = number;
    writeCoordinate(position.x, x, floats);
    writeCoordinate(position.y, y, floats);
    writeCoordinate(position.z, z, floats);
    // As text, since a game may make a layer for a single visit, and names are kept for ever.
    if (position.layer === undefined) layer.uint(0);
    else layer.text(position.layer);
  }
  return packColumns(columns, label);
}

/** Each player is the number of their name, which a reader who wants only one of them need not look up. */
export function unpackPlacements(packed: Buffer, label: string): { player: number; position: Position }[] {
  const columns = unpackColumns(packed, COLUMNS, label);
  const placements = [];
  for (let player = 0; !columns.player.done; ) {
    player += columns.player.int();
    const x = readCoordinate(columns.x, columns.floats);
    const y = readCoordinate(columns.y, columns.floats);
    const z = readCoordinate(columns.z, columns.floats);
    const layer = columns.layer.text();
    placements.push({ player, position: layer === "" ? { x, y, z } : { x, y, z, layer } });
  }
  return placements;
}

/** An odd code holds halves, and an even one thousandths. Code 0 stands for the next float. */
function writeCoordinate(value: number, codes: ColumnWriter, floats: ColumnWriter): void {
  // Zero is left to the halves, and minus zero, which no integer can hold, to the floats.
  const coded = Math.abs(value) < LARGEST_CODED && !Object.is(value, -0);
  const thousandths = Math.round(value * 1000);
  if (coded && Number.isInteger(value * 2)) codes.int(value * 4 + 1);
  else if (coded && thousandths / 1000 === value) codes.int(thousandths * 2);
  else {
    codes.int(0);
    floats.float64(value);
  }
}

function readCoordinate(codes: ColumnReader, floats: ColumnReader): number {
  const code = codes.int();
  if (code === 0) return floats.float64();
  return code % 2 === 0 ? code / 2000 : (code - 1) / 4;
}
