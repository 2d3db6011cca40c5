// The flags that every command about a world takes, and the data folder that they lead to.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { CLOCKS, type Clock } from "@sexton/protocol";
import { dataFiles, hasUnfinishedRestore, packagePath } from "@sexton/sqlite";
import { type Command, Option } from "commander";
import { wholeNumber, worldId } from "./values.ts";

export interface SharedFlags {
  data?: string;
  manifests?: string;
  host: string;
  world?: string;
  seed?: number;
  demo: number;
  clock: Clock;
  allowFaults?: boolean;
}

const sharedOptions = () => ({
  data: new Option("--data <dir>", "the world's data folder (default: data/world, or data/demo for a demo)").env(
    "SEXTON_DATA",
  ),
  manifests: new Option("--manifests <dir>", "the game's manifests (default: the bundled world)").env(
    "SEXTON_MANIFESTS",
  ),
  host: new Option("--host <address>", "the address to listen on").env("SEXTON_HOST").default("127.0.0.1"),
  world: new Option("--world <id>", 'names a new world (default: "main", or "demo" for a demo)')
    .env("SEXTON_WORLD")
    .argParser(worldId),
  seed: new Option("--seed <n>", "seeds a new world's randomness (default: random)")
    .env("SEXTON_SEED")
    .argParser(wholeNumber(0, Number.MAX_SAFE_INTEGER)),
  demo: new Option("--demo <players>", "run this many simulated players")
    .env("SEXTON_DEMO")
    .argParser(wholeNumber(0, 20_000))
    .default(0),
  clock: new Option("--clock <kind>", "game ticks when the game sends endTick, and manual at each request")
    .env("SEXTON_CLOCK")
    .choices(CLOCKS)
    .default("realtime"),
  allowFaults: new Option("--allow-faults", "accept injected faults, for testing").env("SEXTON_ALLOW_FAULTS"),
});

/** Every command accepts them all, so one set of flags serves a whole script. Its help lists only those that it uses. */
export function addSharedFlags(command: Command, listed: "all" | (keyof SharedFlags)[]): Command {
  for (const [name, option] of Object.entries(sharedOptions())) {
    command.addOption(option.hideHelp(listed !== "all" && !listed.some((flag) => flag === name)));
  }
  return command;
}

export function manifestsDirOf({ manifests }: Pick<SharedFlags, "manifests">): string {
  return manifests ?? packagePath("world");
}

/** A demo gets a folder for each game, since another game's manifests would retire all of its items. */
export function dataDirOf({ data, demo, manifests }: Pick<SharedFlags, "data" | "demo" | "manifests">): string {
  if (data !== undefined) return data;
  if (demo === 0) return join("data", "world");
  if (manifests === undefined) return join("data", "demo");
  const game = resolve(manifests);
  return join("data", `demo-${basename(game)}-${createHash("sha256").update(game).digest("hex").slice(0, 6)}`);
}

/** For commands that work on a world that exists: with no folder named and no real world, the demo is meant. */
export function existingDataDirOf(flags: Pick<SharedFlags, "data" | "demo" | "manifests">): string {
  const candidates = [dataDirOf(flags), dataDirOf({ ...flags, demo: 1 })] as const;
  return candidates.find((dir) => existsSync(dataFiles(dir).world) || hasUnfinishedRestore(dir)) ?? candidates[0];
}
