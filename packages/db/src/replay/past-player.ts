import { hasOpenLock, type Player, type PlayerView, playerView, SIMULATION_VERSION, stateOf } from "@sexton/sim";
import { type Db, readTogether } from "../connection/connect.ts";
import { listCheckpoints } from "../history/checkpoints.ts";
import { readLoggedTick } from "../log/commands.ts";
import { UserError } from "../user-error.ts";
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
  if (checkpoint.simulationVersion !== SIMULATION_VERSION) {
    throw new UserError(
      `Tick ${tick} was made by version ${checkpoint.simulationVersion} of the simulation, which this release can't replay.`,
    );
  }
  if (!now) return undefined;

  const world = worldAt(db, checkpoint);
  for (const _ of rerun(db, checkpoint, world, tick));
  const player = world.players.get(playerId) ?? whenNextNeeded(db, now, tick, lastTick);
  const locks = stateOf(world).deaths.filter((death) => death.playerId === playerId && hasOpenLock(death));
  return (
    player &&
    playerView(
      player,
      locks.map(({ deathId }) => deathId),
    )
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
    const joined = logged.input.commands.some(
      (command) => command.type === "player.join" && command.playerId === playerId,
    );
    if (joined || logged.results.some((result) => "playerId" in result && result.playerId === playerId))
      return undefined;
  }
  return now;
}
