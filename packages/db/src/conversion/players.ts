import { foldName } from "@sexton/protocol";
import { copying } from "./copy.ts";
import type { SourceRow } from "./source.ts";
import type { ConversionStep } from "./step.ts";

const KEPT_COLUMNS = [
  "serial",
  "player_id",
  "name",
  "test",
  "online",
  "live",
  "x",
  "y",
  "z",
  "layer",
  "death_id",
  "respawn_tick",
  "last_death_tick",
  "duel_opponent_id",
  "imported",
  "changed_at_ms",
];

const copy = copying("players", [...KEPT_COLUMNS, "folded_name"]);

/** Format 1 kept no former names. Triggers fill the name search. */
export const PLAYERS_STEP: ConversionStep<SourceRow> = {
  ...copy,
  convert: (rows, files) =>
    copy.convert(
      rows.map((row) => ({ ...row, folded_name: foldName(String(row.name)) })),
      files,
    ),
};
