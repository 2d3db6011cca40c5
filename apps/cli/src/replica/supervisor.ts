// Keeps a life running for as long as the folder owns its replica, and knows how far behind that replica is.
import { setTimeout as sleep } from "node:timers/promises";
import { hasWriter, markSuperseded, whySuperseded } from "@sexton/db/replica";
import { UserError } from "@sexton/protocol";
import type { Logger } from "pino";
import type { Bucket } from "./bucket.ts";
import { type Folder, filesIn, lockClaim, Mismatch, readFolder } from "./folder.ts";
import { beginLife } from "./ownership.ts";
import { copiesIn, type FileName, newLife, requireConditionalPuts } from "./pointer.ts";
import { RunningLife } from "./running-life.ts";

const REST_MS = 1000;
/** Each start uploads everything again, so a Litestream that keeps dying is started less and less often. */
const LONGEST_REST_MS = 60_000;
const REPEAT_PROBLEM_AFTER_MS = 60_000;
/** A pod's containers are all told to stop at once, and the worker's last tick comes after that. */
const WAIT_FOR_WORKER_MS = 15_000;
const LAST_UPLOAD_MS = 15_000;

export interface SupervisorOptions {
  dataDir: string;
  /** The world that the folder must hold. */
  worldId?: string;
  bucket: Bucket;
  program: string;
  keepHours: number;
  log: Logger;
}

export class Supervisor {
  worldId: string | undefined;
  /** Whether the replica belongs to another folder. */
  shutOut = false;
  restarts = 0;
  readonly #options: SupervisorOptions;
  #copiedAtMs = new Map<FileName, number>();
  #said = new Set<string>();
  #saidSince = performance.now();
  #restMs = REST_MS;
  #finished = false;

  constructor(options: SupervisorOptions) {
    this.#options = options;
    this.worldId = options.worldId;
  }

  /** For each file, how old a commit can be and still be missing from a restore. It only falls on proof of an upload. */
  lagsMs(): [FileName, number][] {
    const nowMs = Date.now();
    for (const file of filesIn(this.#options.dataDir))
      if (!this.#copiedAtMs.has(file)) this.#copiedAtMs.set(file, nowMs);
    return [...this.#copiedAtMs].map(([file, atMs]) => [file, Math.max(0, nowMs - atMs)]);
  }

  /** Rejects if the folder and the replica don't belong together, or if the last commits could not be uploaded. */
  async run(stop: Promise<void>): Promise<void> {
    const stopped = stop.then(() => "stopped" as const);
    const stopping = new AbortController();
    void stopped.then(() => stopping.abort());
    while (!stopping.signal.aborted) {
      this.lagsMs();
      try {
        const folder = this.#readFolder();
        if (folder) await this.#replicate(folder, stopped);
      } catch (error) {
        if (!(error instanceof UserError) || error instanceof Mismatch) throw error;
        this.#say("error", error.message);
      }
      await sleep(this.#restMs, undefined, { signal: stopping.signal }).catch(() => {});
    }
    const { dataDir, bucket, log } = this.#options;
    if (this.#finished) log.info("The replica is up to date, and Litestream has stopped");
    else if (filesIn(dataDir).length > 0)
      throw new UserError(`The last commits in ${dataDir} may not have reached ${bucket.url}. Keep the folder.`);
  }

  #readFolder(): Folder | undefined {
    const { dataDir, worldId } = this.#options;
    const folder = readFolder(dataDir, worldId);
    this.worldId = folder?.world?.worldId ?? this.worldId;
    const superseded = whySuperseded(dataDir);
    if (superseded) this.#shutOut(superseded.message);
    else if (!folder) this.#say("info", `Waiting for ${dataDir} to hold something to copy`);
    return superseded ? undefined : folder;
  }

  async #replicate(folder: Folder, stopped: Promise<"stopped">): Promise<void> {
    const { dataDir, bucket } = this.#options;
    const lock = lockClaim(dataDir);
    try {
      if (!this.shutOut) await requireConditionalPuts(bucket);
      const life = newLife(true);
      const { standing, before } = await beginLife(bucket, folder, life);
      if (standing.kind === "superseded") markSuperseded(dataDir, standing.why);
      if (standing.kind !== "owner") return this.#shutOut(whySuperseded(dataDir)?.message ?? standing.why);

      this.shutOut = false;
      // A restart of this process must not make an old copy look fresh.
      const [newest] = copiesIn(before);
      const copiedAtMs = newest?.toMs ?? Math.min(Date.now(), ...this.#copiedAtMs.values());
      this.#copiedAtMs = new Map(folder.files.map((file) => [file, copiedAtMs]));
      await this.#live(life.id, folder.files, stopped);
    } finally {
      lock.release();
    }
  }

  async #live(lifeId: string, files: FileName[], stopped: Promise<"stopped">): Promise<void> {
    const startedAt = performance.now();
    const life = new RunningLife({
      ...this.#options,
      lifeId,
      files,
      onCopied: (file, atMs) => this.#copiedAtMs.set(file, atMs),
      onProblem: (problem) => this.#say("error", problem),
    });
    try {
      const ending = await Promise.race([life.ended, stopped]);
      if (ending === "stopped") return await this.#finish(life);
      this.#options.log.error({ life: lifeId }, `Litestream has stopped: ${ending.how}`);
      const diedYoung = ending.cause === "litestream" && performance.now() - startedAt < LONGEST_REST_MS;
      this.#restMs = diedYoung ? Math.min(2 * this.#restMs, LONGEST_REST_MS) : REST_MS;
      if (ending.cause === "litestream") this.restarts++;
    } finally {
      await life.kill();
    }
  }

  async #finish(life: RunningLife): Promise<void> {
    const { dataDir, log } = this.#options;
    const waitUntil = performance.now() + WAIT_FOR_WORKER_MS;
    if (hasWriter(dataDir)) log.info(`Waiting up to ${WAIT_FOR_WORKER_MS / 1000} s for the worker to stop`);
    while (hasWriter(dataDir) && performance.now() < waitUntil) await sleep(100);
    if (hasWriter(dataDir)) log.warn("The worker is still running. Its next ticks will have no replica");
    this.#finished = await Promise.race([life.finish(), sleep(LAST_UPLOAD_MS, false, { ref: false })]);
  }

  #shutOut(why: string): void {
    this.shutOut = true;
    this.#say("error", `Nothing is being replicated. ${why}`);
  }

  /** What goes wrong every second is said once a minute. Messages differ in their times and ids, which don't count. */
  #say(level: "info" | "error", message: string): void {
    if (performance.now() - this.#saidSince > REPEAT_PROBLEM_AFTER_MS)
      [this.#said, this.#saidSince] = [new Set(), performance.now()];
    const gist = message.replace(/\w*\d\w*/g, "");
    if (!this.#said.has(gist)) this.#options.log[level](message);
    this.#said.add(gist);
  }
}
