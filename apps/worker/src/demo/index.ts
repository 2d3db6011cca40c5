import type { Command } from "@sexton/protocol";
import type { World } from "@sexton/sim";
import { Director } from "./director.ts";
import { dismissExtras, placeMissingNodes } from "./opening.ts";
import { type Cast, Stage } from "./stage.ts";

export interface Demo {
  /** What the simulated players do in the coming tick. Reads `world` and never changes it. */
  nextCommands(world: World): Command[];
}

/** Simulated players `demo-1` to `demo-<count>`, who play any manifests with a game server's commands. */
export function createDemo(cast: Cast): Demo {
  let director: Director | undefined;
  let catalog: World["catalog"] | undefined;
  return {
    nextCommands(world) {
      if (director && world.catalog === catalog) return director.playTick(world);
      // On other manifests the players start afresh, as after a restart.
      catalog = world.catalog;
      const stage = new Stage(world, cast);
      director = new Director(stage);
      // Last, so that ending an extra's duel can't get their opponent's command refused.
      return [
        ...director.playTick(world),
        ...dismissExtras(stage),
        ...(cast.count > 0 ? placeMissingNodes(stage) : []),
      ];
    },
  };
}
