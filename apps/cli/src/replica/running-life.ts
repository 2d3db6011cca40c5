// One run of Litestream, from its whole first copy until something ends it.
//
// A life is never resumed. Litestream can't always tell that the WAL started again while it was away, and would then
// carry on without the commits that it missed.
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "@sexton/protocol";
import type { Logger } from "pino";
import { type Folder, inodeOf, readFolder } from "./folder.ts";
import { type LifeStore, Replication } from "./litestream.ts";
import { REPORT_EVERY_MS } from "./ownership.ts";
import { type Copy, changePointer, FILES, type FileName } from "./pointer.ts";
import { pruneLives } from "./prune.ts";

const SYNC_EVERY_MS = 1000;
const LOOK_EVERY_MS = 200;
const PRUNE_EVERY_MS = 60 * 60 * 1000;

export interface LifeOptions extends LifeStore {
  dataDir: string;
  files: FileName[];
  keepHours: number;
  log: Logger;
  /** A restore would now have all that was committed to `file` by `atMs`. */
  onCopied(file: FileName, atMs: number): void;
  /** For a failure that will be tried again. */
  onProblem(problem: string): void;
}

export type Ending = { cause: "litestream" | "folder" | "pointer"; how: string };

interface Upload {
  askedAtMs: number;
  /** As it was then. */
  folder: Folder;
}

export class RunningLife {
  /** Settles when the life can't go on. */
  readonly ended: Promise<Ending>;
  readonly #options: LifeOptions;
  readonly #litestream: Replication;
  readonly #over = new AbortController();
  readonly #uploads = new Map<FileName, Upload>();
  readonly #files: FileName[];
  readonly #inodes: Map<FileName, number | undefined>;
  #fromMs: number | undefined;
  /** Whether the pointer leads to this life's copy. */
  #listed = false;
  #reportDueAt = 0;

  constructor(options: LifeOptions) {
    const { dataDir, files, keepHours, log, lifeId, bucket } = options;
    this.#options = options;
    this.#files = files;
    this.#inodes = new Map(files.map((file) => [file, inodeOf(dataDir, file)]));
    this.#litestream = new Replication(options, files, ({ level, msg, time: _time, ...details }) =>
      log[level](details, `Litestream: ${msg}`),
    );
    const { pid, socket } = this.#litestream;
    log.info({ life: lifeId, pid, socket }, `Litestream is copying ${dataDir} to ${bucket.url}`);
    this.ended = Promise.race([
      this.#litestream.ended.then((how = "exit code 0"): Ending => ({ cause: "litestream", how })),
      this.#every(LOOK_EVERY_MS, () => this.#lookAtFiles()),
      this.#every(LOOK_EVERY_MS, () => (performance.now() < this.#reportDueAt ? undefined : this.#report(true))),
      this.#every(PRUNE_EVERY_MS, () => pruneLives(bucket, lifeId, keepHours)),
      ...files.map((file) =>
        this.#every(SYNC_EVERY_MS, () => this.#lookAtFiles() ?? this.#sync(file).then(() => undefined)),
      ),
    ]);
  }

  /** Uploads the last commits, and tells the pointer that nobody is writing. Says whether that worked. */
  async finish(): Promise<boolean> {
    this.#over.abort();
    if (this.#lookAtFiles()) return false;
    for (const file of this.#files)
      while (!(await this.#sync(file))) await sleep(LOOK_EVERY_MS, undefined, { ref: false });
    return (await this.#report(false)) === undefined;
  }

  kill(): Promise<void> {
    this.#over.abort();
    return this.#litestream.kill();
  }

  /** Repeats `work` until it gives an ending. Once the life is over, this never settles. */
  async #every(ms: number, work: () => Promise<Ending | undefined> | Ending | undefined): Promise<Ending> {
    const { signal } = this.#over;
    while (!signal.aborted) {
      const rested = sleep(ms, undefined, { ref: false });
      try {
        const ending = await work();
        if (ending) return ending;
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        if (!signal.aborted) this.#options.onProblem(error.message);
      }
      await rested;
    }
    return new Promise(() => {});
  }

  /** Litestream would go on with a deleted file, and mix in the WAL of whatever took its place. */
  #lookAtFiles(): Ending | undefined {
    const changed = FILES.find((file) => inodeOf(this.#options.dataDir, file) !== this.#inodes.get(file));
    return changed && { cause: "folder", how: `the ${changed} file was made, removed or replaced` };
  }

  async #sync(file: FileName): Promise<boolean> {
    const askedAtMs = Date.now();
    const folder = readFolder(this.#options.dataDir);
    if (!folder || !(await this.#litestream.sync(file))) return false;
    const before = this.#uploads.get(file);
    if (before && before.askedAtMs > askedAtMs) return true;
    this.#uploads.set(file, { askedAtMs, folder });
    if (!before) this.#reportDueAt = 0;
    if (this.#listed) this.#options.onCopied(file, askedAtMs);
    return true;
  }

  /** Tells the pointer how far this life has come, and so learns whether it is still the one that counts. */
  async #report(running: boolean): Promise<Ending | undefined> {
    const { bucket, lifeId, onCopied } = this.#options;
    this.#reportDueAt = performance.now() + REPORT_EVERY_MS;
    const uploads = new Map(this.#uploads);
    const folder = (uploads.get("world") ?? uploads.get("staff"))?.folder;
    let copy: Copy | undefined;
    // Until every file is up, a restore is better served by the life before.
    if (folder && uploads.size === this.#files.length) {
      this.#fromMs ??= Date.now();
      const toMs = Math.min(...[...uploads.values()].map(({ askedAtMs }) => askedAtMs));
      copy = { files: this.#files, fromMs: this.#fromMs, toMs, position: folder.position };
    }
    const isHead = await changePointer(bucket, (pointer) => {
      // A report that was overtaken by the last one must not undo it.
      if (pointer?.lives[0].id !== lifeId || !pointer.lives[0].running) return undefined;
      const [head, ...older] = pointer.lives;
      return { ...pointer, lives: [{ ...head, seenAtMs: Date.now(), running, copy }, ...older] };
    });
    if (!isHead) return { cause: "pointer", how: `${bucket.url} no longer leads to this life` };
    if (copy && !this.#listed) for (const [file, { askedAtMs }] of uploads) onCopied(file, askedAtMs);
    this.#listed = copy !== undefined;
    return undefined;
  }
}
