// Records that speak of each other agree.
import type { Rule } from "@sexton/sqlite";

const deathExists = (table: string, number: string, where = "true"): Rule => `
  select distinct format('death_%d is missing, though ${table} names it', ${number}) from ${table}
  where ${number} is not null and ${where} and ${number} not in (select number from deaths)`;

const NUMBER_IN_DEATH_ID = "cast(substr(death_id, 7) as integer)";

const playerExists = (table: string): Rule => `
  select format('Player %s is missing, though ${table} names them', iif(name is null, player, json_quote(name)))
  from (select distinct player from ${table}) left join names on names.id = player
  where name is null or name not in (select player_id from players)`;

const NAME_RULES: Rule[] = [
  `select format('Player %s is missing, though they have a former name', json_quote(player_id))
   from former_names where player_id not in (select player_id from players)`,
  `select format('Player %s and the list of erasures disagree on when they were erased', json_quote(player_id))
   from players full join (select player_id, max(tick) as tick from erasures group by player_id) using (player_id)
   where erased_at_tick is not tick`,
];

const NODE_RULES: Rule[] = [
  `select format('Resource node %s is marked as removed, but is there', json_quote(node_id))
   from removed_nodes join nodes using (node_id)`,
  `select format('Resource node %s is depleted without a time to respawn, or the reverse', json_quote(node_id))
   from nodes where (depleted_at_tick is null) <> (respawn_tick is null)`,
];

const DEATH_RULES: Rule[] = [
  deathExists("gravestones", "death"),
  deathExists("players", NUMBER_IN_DEATH_ID),
  // A refused command can name a death that never was.
  deathExists("audit", NUMBER_IN_DEATH_ID, "success"),
  `select format('death_%d and its gravestone disagree on whether that stands', death) from (
     select number as death, gravestone from deaths where gravestone is not null
     union all select death, number from gravestones where removed_tick is null
   ) group by death, gravestone having count(*) <> 2`,
  `select format('death_%d has %d gravestones', death, count(*)) from gravestones group by death having count(*) > 1`,
  `select format('gravestone_%d has gone, but still holds items', number) from gravestones
   where removed_tick is not null and items is not null`,
];

const PLAYER_RULES: Rule[] = [
  ...["deaths", "holdings", "container_slots"].map(playerExists),
  `select format('Player %s and death_%d disagree on whether they are dead', json_quote(player_id), number)
   from deaths join names on names.id = player join players on player_id = names.name
   where (respawned_tick is null) <> (death_id is format('death_%d', number))`,
  `select format('Player %s is marked as not live, but is online, in a duel or has a live death', json_quote(player_id))
   from players where not live
   and (online or duel_opponent_id is not null or player_id in (select name from deaths join names on id = player where live = 1))`,
  `select format('Player %s duels someone who is not duelling them', json_quote(player.player_id))
   from players player left join players rival on rival.player_id = player.duel_opponent_id
   where player.duel_opponent_id is not null and rival.duel_opponent_id is not player.player_id`,
];

export const RECORD_RULES: readonly Rule[] = [
  "select format('ground_%d is damaged: its extras are not JSON', serial) from ground_stacks where not json_valid(extras)",
  ...NAME_RULES,
  ...NODE_RULES,
  ...DEATH_RULES,
  ...PLAYER_RULES,
  `select format('Catalog %d, the manifests of the world or of a checkpoint, is missing', catalog_id)
   from (select catalog_id from world union select catalog_id from checkpoints)
   where catalog_id not in (select id from catalogs)`,
];
