// Backups are taken under load while requests are approved, and restored in any order, some of them cut short.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openWorldReader, readMeta } from "@sexton/db";
import { closingAfter } from "@sexton/sqlite";
import { type SextonProcess, scratchDir, spawnSexton } from "../../harness/index.ts";
import { Finding } from "../auditor/tally.ts";
import { type LiveWorld, mustRun } from "../live-world.ts";
import { Claims } from "./claims.ts";
import type { Setting } from "./trial.ts";

const CLAIMS_PER_BACKUP = 8;
/** Every number that leaves the database, and so must never mean two things. */
const NUMBERED = ["event", "death", "gravestone", "groundStack", "testPlayer"] as const;

interface Backup {
  file: string;
  /** The world had reached this tick before the backup began. */
  leastTick: number;
}

const metaOf = (dataDir: string) => closingAfter(openWorldReader(dataDir), readMeta);

export async function backups(setting: Setting): Promise<void> {
  const { dice, seen, start } = setting;
  const taken: Backup[] = [];
  // The newest twice, which makes a backup of a restored world, and then an older one.
  const choices = [() => taken.at(-1), () => taken.at(-1), () => dice.pick(taken.slice(0, -1))];
  let world = await start();

  for (;;) {
    const choose = choices.shift();
    const claims = new Claims(world.worker);
    try {
      for (const request of claims.waiting()) {
        seen.add("requests restored as waiting, though paid", claims.timesPaid(request));
      }
      await claims.settle("Alan");
      if (choose) taken.push(await backUpUnderLoad(setting, world, claims));
      await claims.settle("Ada");
    } finally {
      claims.close();
    }
    await world.play();
    await world.stop();

    const backup = choose?.();
    if (!backup) return world.verifyAndReplay();
    await cutRestoreShort(setting, backup);
    world = await start({ dataDir: await restoreAfter(world, backup) });
    seen.add("backups restored", 1);
  }
}

/** The backup is paused at each step that shows in its folder, and a request is approved before it goes on. */
async function backUpUnderLoad({ dice, seen }: Setting, world: LiveWorld, claims: Claims): Promise<Backup> {
  for (let count = 0; count < CLAIMS_PER_BACKUP; count++) {
    if (count % 2 === 1) await claims.askForConfiscation();
    else await (dice.chance(0.5) ? claims.askForCompensation() : claims.askForRestore());
    await world.play();
  }
  const dir = scratchDir();
  const backup = { file: join(dir, "world.backup"), leastTick: metaOf(world.worker.dataDir).tick };
  const copying = spawnSexton(["backup", backup.file, "--data", world.worker.dataDir]);
  for (const request of claims.waiting()) {
    if (!(await pauseAtNextStep(copying, dir))) break;
    await Promise.all([claims.approve(request, "Ada"), world.play()]);
    seen.add("approvals during a backup", 1);
  }
  copying.child.kill("SIGCONT");
  if ((await copying.exited) !== 0) throw new Finding(`A backup under load failed: ${copying.output.stderr}`);
  return backup;
}

/** Whichever backup it comes from, a restored world numbers on from above all that the last one issued. */
async function restoreAfter(last: LiveWorld, { file }: Backup): Promise<string> {
  const dataDir = scratchDir();
  await mustRun(["backup", "restore", file, "--data", dataDir]);
  const [issued, next] = [metaOf(last.worker.dataDir).counters, metaOf(dataDir).counters];
  const reused = NUMBERED.find((kind) => next[kind] < issued[kind]);
  if (reused)
    throw new Finding(`A restore numbers each ${reused} from ${next[reused]}, but ${issued[reused]} was used`);
  return dataDir;
}

/** What a killed restore leaves must start as the whole world, or be refused with advice. */
async function cutRestoreShort({ dice, seen, start }: Setting, { file, leastTick }: Backup): Promise<void> {
  const dataDir = scratchDir();
  const restoring = spawnSexton(["backup", "restore", file, "--data", dataDir]);
  for (let steps = dice.between(1, 5); steps > 0; steps--) await pauseAtNextStep(restoring, dataDir);
  restoring.child.kill("SIGKILL");
  if ((await restoring.exited) === null) seen.add("restores cut short", 1);

  const world = await start({ dataDir }).catch((error: Error) => {
    if (!error.message.includes("backup restore")) throw error;
  });
  if (!world) return;
  await world.stop();
  const { tick } = metaOf(dataDir);
  if (tick < leastTick) throw new Finding(`A restore that was cut short started at tick ${tick}, not ${leastTick}`);
}

/** Lets a process run until a file in `dir` appears, goes or changes size. False if it ended first. */
async function pauseAtNextStep({ child }: SextonProcess, dir: string): Promise<boolean> {
  const look = () =>
    readdirSync(dir)
      .map((name) => `${name} ${statSync(join(dir, name), { throwIfNoEntry: false })?.size}`)
      .join();
  const before = look();
  child.kill("SIGCONT");
  while (look() === before) {
    if (child.exitCode !== null || child.signalCode !== null) return false;
    await sleep(1);
  }
  return child.kill("SIGSTOP");
}
