// The console's search over 20 worlds against its search over one, with a real reader for each world.
import { setTimeout as sleep } from "node:timers/promises";
import { connectWorld } from "@sexton/fleet";
import type { Command } from "@sexton/protocol";
import { demoName } from "@sexton/worker";
import type { Call } from "../console/sample-queries.ts";
import { STAFF_TOKEN, scratchDir, TestEngine, TestReader, writeWorldsFile } from "../harness/index.ts";
import { startConsole } from "./console.ts";
import { REAL } from "./game.ts";
import { times } from "./large-game.ts";
import { describe, figure, progress, report, spreadOf } from "./report.ts";

const WORLDS = 20;
const PLAYERS_EACH = 10_000;
const ROUNDS = 100;
/** The first rounds compile the code of 22 processes. */
const UNMEASURED_ROUNDS = 100;
/** Lets the last search's garbage be collected, as it is between a person's keystrokes. */
const PAUSE_MS = 20;
const TARGET = 3;

/** Each is given a player of the first world, which both consoles have. */
const TEXTS: Record<string, (index: number) => string> = {
  "a player's id": REAL.playerId,
  "a whole name": demoName,
  "three letters that match in every world": (index) => demoName(index).slice(0, 3),
};

export async function benchFleetSearch(): Promise<void> {
  progress(`making ${WORLDS} worlds of ${figure(PLAYERS_EACH)} players`);
  const readers: TestReader[] = [];
  const consoles: Awaited<ReturnType<typeof startConsole>>[] = [];
  try {
    const entries = [];
    for (let index = 0; index < WORLDS; index++) {
      const id = `world-${index}`;
      const reader = await TestReader.start(makeWorld(id, index * PLAYERS_EACH));
      readers.push(reader);
      // A search asks no worker, and 20 more processes would only be in its way.
      entries.push({ id, readerUrl: reader.url, workerUrl: `${reader.url}/no-worker` });
    }
    for (const listed of [entries.slice(0, 1), entries])
      consoles.push(await startConsole(scratchDir(), ["--worlds", writeWorldsFile(listed)]));

    // Twenty first searches at once, on one machine, take longer than a console waits.
    for (const entry of entries)
      await connectWorld({ ...entry, token: STAFF_TOKEN }).reader.support.search({ text: "a" });

    for (const [kind, textOf] of Object.entries(TEXTS)) {
      const samples = consoles.map((): number[] => []);
      for (let round = -UNMEASURED_ROUNDS; round < ROUNDS; round++) {
        const text = textOf(((round + UNMEASURED_ROUNDS) * 7919) % PLAYERS_EACH);
        for (const [index, { call }] of consoles.entries()) {
          const durationMs = await timeSearch(call, text);
          if (round < 0) continue;
          samples[index]?.push(durationMs);
          await sleep(PAUSE_MS);
        }
      }
      const [one, all] = samples.map(spreadOf);
      if (!one || !all) return;
      const ratio = all.median / one.median;
      report(
        `A search over ${WORLDS} worlds for ${kind}`,
        `${describe(all)}; over one ${describe(one)}; ${figure(ratio)}×`,
        { target: `${TARGET}×`, met: ratio <= TARGET },
      );
    }
  } finally {
    await Promise.all([...consoles, ...readers].map((part) => part.stop()));
  }
}

function makeWorld(worldId: string, firstPlayer: number): string {
  const engine = new TestEngine({ worldId });
  const join = (index: number): Command => ({
    type: "player.join",
    playerId: REAL.playerId(index),
    name: demoName(index),
  });
  engine.send(...times(PLAYERS_EACH, (index) => join(firstPlayer + index)));
  engine.send({ type: "world.disconnectAll" });
  engine.close();
  return engine.dataDir;
}

/** A search that lacks a world, or finds nobody, would be quick for the wrong reason. */
async function timeSearch(call: Call, text: string): Promise<number> {
  const startedAt = performance.now();
  const answer = (await call("query", "support.search", { text })) as { players: unknown[]; missing: unknown[] };
  const durationMs = performance.now() - startedAt;
  if (answer.missing.length > 0 || answer.players.length === 0)
    throw new Error(`The search for ${text} answered ${JSON.stringify(answer)}`);
  return durationMs;
}
