import { UserError } from "@sexton/protocol";
import { refuseUnfinishedRestore } from "@sexton/sqlite";
import { listen } from "@sexton/worker";
import { Command, Option } from "commander";
import { parsePeriod } from "../flags/times.ts";
import { portNumber, wholeNumber } from "../flags/values.ts";
import { loggerOf, logLevelOption, type WorkerFlags } from "../flags/worker.ts";
import { warnOfRestoredKeys } from "../keys/restored.ts";
import { addReplicaFlags, bucketOf, type ReplicaFlags, replicaDataDirOf } from "../replica/flags.ts";
import { describePosition, filesIn, readFolder } from "../replica/folder.ts";
import { checkLitestream } from "../replica/litestream.ts";
import { monitoringApp } from "../replica/metrics.ts";
import { adoptReplica, describeSighting } from "../replica/ownership.ts";
import { copiesIn, describeContent, readPointer } from "../replica/pointer.ts";
import { checkStillOwner, restoreReplica } from "../replica/restore.ts";
import { Supervisor } from "../replica/supervisor.ts";
import { ProgressLine } from "../terminal/progress.ts";
import { stopRequested } from "../terminal/signals.ts";
import { grouped } from "../terminal/text.ts";

const DEFAULT_PORT = 4602;

export function replicaCommand(): Command {
  const replica = new Command("replica").description("Keep a copy of a data folder in S3, and bring it back");
  const force = () => new Option("--force", "take the replica even from a writer that is running, whose worker stops");

  addReplicaFlags(replica.command("run"), ["data", "host"])
    .description("Copy a folder to S3 as it changes, with Litestream, and serve the lag at /metrics")
    .addOption(
      new Option("--port <port>", "the port of /metrics and /healthz")
        .env("SEXTON_REPLICA_PORT")
        .argParser(portNumber)
        .default(DEFAULT_PORT),
    )
    .addOption(
      new Option("--keep-hours <hours>", "how far back a restore can go")
        .env("SEXTON_REPLICA_KEEP_HOURS")
        .argParser(wholeNumber(1, 24 * 365))
        .default(72),
    )
    .addOption(logLevelOption("info"))
    .action(run);

  addReplicaFlags(replica.command("restore"), ["data"])
    .description(
      "Bring a replica back into an empty --data folder, if it passes verify, and make that folder its writer",
    )
    .option("--if-empty", "succeed and do nothing if the folder has data, or if there is no replica yet")
    .addOption(
      new Option("--at <time>", 'restore it as it was then, such as "10m ago" (default: the newest)')
        .env("SEXTON_REPLICA_AT")
        .argParser((text) => parsePeriod(text).toMs),
    )
    .addOption(new Option("--copy", "leave the replica with its writer, for a drill").conflicts("force"))
    .addOption(force())
    .action(restore);

  addReplicaFlags(replica.command("take-over"), ["data"])
    .description("Make a folder the writer of an existing replica, as after a restore from a backup")
    .addOption(force())
    .action(takeOverReplica);

  addReplicaFlags(replica.command("status"), [])
    .description("Say who writes a replica, and which times it can restore")
    .action(status);
  return replica;
}

async function run(flags: ReplicaFlags & Pick<WorkerFlags, "logLevel"> & { port: number; keepHours: number }) {
  const stop = stopRequested();
  const { litestream: program, keepHours, world: worldId } = flags;
  const [dataDir, bucket, log] = [replicaDataDirOf(flags), bucketOf(flags), loggerOf(flags)];
  const warning = await checkLitestream(program);
  if (warning) log.warn(warning);
  const supervisor = new Supervisor({ dataDir, worldId, bucket, program, keepHours, log });
  const server = await listen(flags.host, flags.port, monitoringApp(supervisor, warning !== undefined), "replica");
  log.info({ url: server.url, dataDir }, "The replica's metrics are being served");
  try {
    await supervisor.run(stop);
  } finally {
    await server.close();
  }
}

async function restore(flags: ReplicaFlags & { ifEmpty?: boolean; at?: number; copy?: boolean; force?: boolean }) {
  const { litestream: program, world: worldId, at: atMs, copy, force } = flags;
  const [dataDir, bucket] = [replicaDataDirOf(flags), bucketOf(flags)];
  if (flags.ifEmpty && filesIn(dataDir).length > 0) {
    const warning = await checkStillOwner(bucket, dataDir);
    if (warning) console.error(`warning: ${warning}`);
    return console.log(`${dataDir} has its data, so nothing was restored.`);
  }

  await checkLitestream(program);
  const line = new ProgressLine();
  const onProgress = (doing: string) => line.show(doing);
  const restored = await restoreReplica({ dataDir, bucket, program, worldId, atMs, copy, force, onProgress }).finally(
    () => line.clear(),
  );
  if (!restored) {
    if (!flags.ifEmpty) throw new UserError(`There is no replica at ${bucket.url}.`);
    refuseUnfinishedRestore(dataDir);
    return console.log(`There is no replica at ${bucket.url} yet, so nothing was restored.`);
  }
  const { world } = restored;
  const what = world ? `world "${world.worldId}" at tick ${grouped(world.tick)}` : "the staff file";
  console.log(`Restored ${what} into ${dataDir}. It passed verify.`);
  warnOfRestoredKeys(dataDir, world !== undefined);
  if (!world) return;
  console.log("Tokens are not in a replica. Set the same ones as before.");
  console.log("The world refuses hops until `sexton fleet check --mend` has run.");
}

async function takeOverReplica(flags: ReplicaFlags & { force?: boolean }) {
  const [dataDir, bucket] = [replicaDataDirOf(flags), bucketOf(flags)];
  const folder = readFolder(dataDir, flags.world);
  if (!folder) throw new UserError(`${dataDir} holds nothing that could replace a replica.`);
  await adoptReplica(bucket, folder, flags.force);
  console.log(`${bucket.url} now belongs to ${dataDir}, and \`sexton replica run\` will copy it there.`);
}

async function status(flags: ReplicaFlags) {
  const bucket = bucketOf(flags);
  const { pointer } = (await readPointer(bucket)) ?? {};
  if (!pointer) throw new UserError(`There is no replica at ${bucket.url}.`);
  const [head] = pointer.lives;
  console.log(`${bucket.url} is the replica of ${describeContent(pointer.world)}.`);
  console.log(`Its writer ${head.running ? "was last seen" : "stopped"} on ${describeSighting(head)}.`);
  const copies = copiesIn(pointer);
  if (copies.length === 0) console.log("Its first upload has not ended, so there is nothing to restore.");
  for (const { lifeId, fromMs, toMs, position } of copies) {
    const [from, to] = [fromMs, Math.max(fromMs, toMs)].map((ms) => new Date(ms).toISOString());
    console.log(`  ${lifeId}: from ${from} to ${to}, ${describePosition(!!pointer.world, position)}`);
  }
}
