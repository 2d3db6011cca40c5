// Nothing that was given a number is missing, and no counter would give a number again.
import { TEST_PLAYER_PREFIX } from "@sexton/sim";
import { noGaps, type Rule } from "@sexton/sqlite";

const counter = (name: string) => `(select counters ->> '${name}' from world)`;
const numberIn = (column: string, prefix: string) => `cast(substr(${column}, ${prefix.length + 1}) as integer)`;

const TICK = "(select tick from world)";
const PRUNED = "(select pruned_through_entry from world)";
const SAVED = "(select saved_through_entry from world)";

function notBehind(what: string, value: string, rows: string, highest: string): Rule {
  return `
    select format('${what} is %s, which is behind ${rows} at %d', coalesce(value, 'missing'), highest)
    from (select ${value} as value, (${highest}) as highest) where coalesce(value, 0) < highest`;
}

const counterCovers = (name: string, rows: string, highest: string) =>
  notBehind(`The ${name} counter`, counter(name), rows, highest);

export const NUMBERING_RULES: readonly Rule[] = [
  noGaps({ prefix: "death_", numbers: "select number as n from deaths", through: counter("death"), jumps: true }),
  // Rows are numbered across a restore's jump, which would hide a loss next to it, or a large one.
  noGaps({ prefix: "Death row ", numbers: "select serial as n from deaths" }),
  noGaps({ prefix: "Player number ", numbers: "select serial as n from players" }),
  noGaps({ prefix: "Checkpoint ", numbers: "select id as n from checkpoints", after: "null" }),

  counterCovers("ledgerEntry", "saved holdings", `select max(${SAVED}, coalesce(max(through_entry), 0)) from holdings`),
  counterCovers("death", "the deaths", "select max(number) from deaths"),
  counterCovers("gravestone", "the gravestones", "select max(number) from gravestones"),
  counterCovers("groundStack", "the ground stacks", "select max(serial) from ground_stacks"),
  counterCovers(
    "testPlayer",
    "the test players",
    `select max(${numberIn("player_id", TEST_PLAYER_PREFIX)}) from players where test`,
  ),
  counterCovers("event", "the events", "select max(last_seq) from event_pages"),
  ...["audit", "command_log", "event_pages", "checkpoints", "tick_timings"].map((table) =>
    notBehind("The tick", TICK, table, `select max(tick) from ${table}`),
  ),
  notBehind("The tick", TICK, "tick_minutes", "select max(last_tick) from tick_minutes"),
  notBehind("The mark of saved holdings", SAVED, "the pruned ledger", PRUNED),

  "select format('The world has %d rows that say what it is, not 1', count(*)) from world having count(*) <> 1",
];
