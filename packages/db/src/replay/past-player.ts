import type { PlayerView } from "@sexton/protocol";
import { UserError } from "@sexton/protocol";
import {
  ERASED_NAME,
  hasOpenLock,
  type Player,
  playersNamedBy,
  playerView,
  SIMULATION_VERSION,
  stateOf,
} from "@sexton/sim";
import { type Db, readTogether } from "@sexton/sqlite";
import { type CheckpointHead, listCheckpoints } from "../history/checkpoints.ts";
import { readLoggedTick } from "../log/commands.ts";
import { readMeta } from "../world/meta.ts";
import { readPlayer } from "../world/reads.ts";
import { rerun, worldAt } from "./rerun.ts";

/** A player as they were once `tick` was over. Undefined if they had not yet joined. */
export function playerAtTick(db: Db, playerId: string, tick: number): PlayerView | undefined {
  const [checkpoints, lastTick, now] = readTogether(
    db,
    () => [listCheckpoints(db), readMeta(db).tick, readPlayer(db, playerId)] as const,
  );
  const checkpoint = checkpoints.findLast((candidate) => candidate.tick <= tick);
  if (!checkpoint || tick > lastTick)
    throw new UserError(`The log holds ticks ${checkpoints[0]?.tick ?? 0} to ${lastTick}, and not tick ${tick}.`);
  if (checkpoint.simulationVersion !== SIMULATION_VERSION) throw madeByAnotherVersion(tick, checkpoint, checkpoints);
  if (!now) return undefined;

  const world = worldAt(db, checkpoint);
  for (const _ of rerun(db, checkpoint, world, tick));
  const player = world.players.get(playerId) ?? whenNextNeeded(db, now, tick, lastTick);
  const locks = stateOf(world).deaths.filter((death) => death.playerId === playerId && hasOpenLock(death));
  const erasedSince = tick <= (now.erasedAtTick ?? -1) && player?.erasedAtTick !== now.erasedAtTick;
  return (
    player &&
    playerView(
      erasedSince ? { ...player, name: ERASED_NAME } : player,
      locks.map(({ deathId }) => deathId),
      world.catalog.rules,
    )
  );
}

function madeByAnotherVersion(tick: number, { simulationVersion }: CheckpointHead, all: CheckpointHead[]): UserError {
  const next = all.find((later) => later.tick > tick && later.simulationVersion === SIMULATION_VERSION);
  return new UserError(
    `Tick ${tick} was made by version ${simulationVersion} of the simulation, which this release can't replay: ` +
      `it has version ${SIMULATION_VERSION}. ${next ? `It can show a player from tick ${next.tick} on. ` : ""}` +
      "The player's history in the console lists what they gained and lost.",
  );
}

/** A player who isn't in memory doesn't change until a tick recalls them, and that tick's input says how they were. */
function whenNextNeeded(db: Db, now: Player, afterTick: number, lastTick: number): Player | undefined {
  const { playerId } = now;
  for (let tick = afterTick + 1; tick <= lastTick; tick++) {
    const logged = readLoggedTick(db, tick);
    if (!logged) continue;
    const recalled = logged.input.recalled.players.find((player) => player.playerId === playerId);
    if (recalled) return recalled;
    // Had they existed, a command that names them would have recalled them.
    const isNamed = logged.input.commands.some((command) => playersNamedBy(command).includes(playerId));
    if (isNamed || logged.results.some((result) => "playerId" in result && result.playerId === playerId))
      return undefined;
  }
  return now;
}
