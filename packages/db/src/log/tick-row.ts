// One tick's input and results, as a row of the command log.
import type { CommandOf, Result } from "@sexton/protocol";
import { OK } from "@sexton/protocol";
import type { Input, TickInput } from "@sexton/sim";
import { addChecksum, ColumnReader, ColumnWriter, checkChecksum, DamagedBlock } from "@sexton/sqlite";
import type { Names } from "../names/names.ts";
import type { commandLog } from "../schema/index.ts";
import { packPlacements, unpackPlacements } from "./placements.ts";
import { packText, unpackText } from "./text.ts";

/** A part ends once its JSON is this long. It is what a resend unpacks, and shorter parts compress worse. */
const PART_LENGTH = 24 * 1024;

export type TickRow = typeof commandLog.$inferSelect;
export type CommandsOfRow = Pick<TickRow, "tick" | "parts" | "commands">;

export interface LoggedTick {
  input: TickInput;
  results: Result[];
}

const labelOf = (what: string, tick: number) => `the ${what} of tick ${tick}`;
const labelOfPart = (first: number, tick: number) => labelOf(`part from command ${first}`, tick);

/** Call inside `writeTogether`. */
export function packTick(names: Names, tick: number, input: TickInput, results: readonly Result[]): TickRow {
  const { commands, ...context } = input;
  const moves: CommandOf<"player.move">[] = [];
  const [parts, sizes]: [Buffer[], ColumnWriter] = [[], new ColumnWriter()];
  let [first, text] = [0, ""];
  commands.forEach((command, position) => {
    const result = results[position];
    if (command.type === "player.move" && command.id === undefined && result?.ok) moves.push(command);
    else text += JSON.stringify([command, result]);
    text += "\n";
    if (text.length < PART_LENGTH && position < commands.length - 1) return;
    const part = packText(text, labelOfPart(first, tick));
    parts.push(part);
    sizes.uint(position + 1 - first);
    sizes.uint(part.length);
    [first, text] = [position + 1, ""];
  });
  return {
    tick,
    parts: addChecksum(sizes.bytes(), labelOf("list of parts", tick)),
    commands: Buffer.concat(parts),
    context: packText(JSON.stringify(context), labelOf("context", tick)),
    moves:
      moves.length > 0
        ? packPlacements(moves, ({ playerId }) => names.intern(playerId), labelOf("list of moves", tick))
        : null,
  };
}

export function unpackTick(names: Names, row: TickRow): LoggedTick {
  const moves = (row.moves ? unpackPlacements(row.moves, labelOf("list of moves", row.tick)) : []).values();
  const nextMove = (): Line => {
    const move = moves.next().value;
    if (!move) throw new DamagedBlock(`tick ${row.tick} has lost its moves`);
    return [{ type: "player.move", playerId: names.nameOf(move.player), position: move.position }, OK];
  };
  const lines = partsOf(row).flatMap((part) => linesOf(part).map((line) => parseLine(line) ?? nextMove()));
  const context: Omit<TickInput, "commands"> = JSON.parse(unpackText(row.context, labelOf("context", row.tick)));
  return {
    input: { commands: lines.map(([command]) => command), ...context },
    results: lines.map(([, result]) => result),
  };
}

export interface Part {
  /** The positions of its commands in the tick, from `first` up to but not including `end`. */
  first: number;
  end: number;
  packed: Buffer;
  label: string;
}

export function partsOf({ tick, parts, commands }: CommandsOfRow): Part[] {
  const sizes = new ColumnReader(checkChecksum(parts, labelOf("list of parts", tick)));
  const found: Part[] = [];
  for (let [first, offset] = [0, 0]; !sizes.done; ) {
    const [end, length] = [first + sizes.uint(), sizes.uint()];
    found.push({ first, end, packed: commands.subarray(offset, offset + length), label: labelOfPart(first, tick) });
    [first, offset] = [end, offset + length];
  }
  return found;
}

/** One for each of the part's commands. */
export const linesOf = ({ packed, label }: Part): string[] => unpackText(packed, label).split("\n").slice(0, -1);

type Line = [command: Input, result: Result];

/** Undefined for a move that is stored apart. */
export const parseLine = (line: string | undefined): Line | undefined => (line ? JSON.parse(line) : undefined);
