// A consistent copy of a database that another process is writing, made without one long read.
//
// `VACUUM INTO` holds one read, during which the WAL only grows, and SQLite's backup API starts again at every commit.
// So this copies the file's pages, and over them each page that is committed meanwhile. SQLite reuses no frame that
// was committed after an open read began. Two connections take turns to hold a short read, and the frames are copied
// while both do, so none is missed.
import { closeSync, fdatasyncSync, ftruncateSync, openSync, readSync, writeFileSync } from "node:fs";
import { connect, type Db, drainWal, sqliteCode } from "./connect.ts";
import { writeFully } from "./files.ts";
import { readFrames, readWalEnd, type WalEnd } from "./wal.ts";

const BYTES_PER_STEP = 1024 * 1024;
/** Gigabytes that reached the disk all at once would hold up the writer's next commit. */
const STEPS_PER_FLUSH = 32;
const DRAIN_AFTER_FRAMES = 1000;
/** In the database's header. */
const [JOURNAL_MODE_AT, PAGE_COUNT_AT] = [18, 28];
const NOT_WAL = Buffer.of(1, 1);

/**
 * Makes `copy`, a single private file that holds `file` as of one commit during the call. The caller's own connections
 * to `file` must not be used afterwards: closing any descriptor of a file ends all of a process's locks on it.
 */
export function writeSnapshot(file: string, copy: string, onProgress: (share: number) => void = () => {}): void {
  writeFileSync(copy, "", { mode: 0o600 });
  const snapshot = new Snapshot(file);
  try {
    snapshot.write(copy, onProgress);
  } finally {
    snapshot.close();
  }
}

class Snapshot {
  readonly #file: string;
  readonly #connections: Db[] = [];
  readonly #descriptors: number[] = [];
  #drainer: Db | undefined;

  constructor(file: string) {
    this.#file = file;
  }

  write(copyFile: string, onProgress: (share: number) => void): void {
    let [reading, idle] = [this.#connect(true), this.#connect(true)];
    if (reading.$client.pragma("journal_mode", { simple: true }) !== "wal") {
      // No worker has opened it, so there is no WAL to grow.
      reading.$client.prepare("vacuum into ?").run(copyFile);
      return;
    }
    const pageCount = beginRead(reading);
    const pageBytes = Number(reading.$client.pragma("page_size", { simple: true }));
    const [main, wal, index] = [
      this.#open(this.#file),
      this.#open(`${this.#file}-wal`),
      this.#open(`${this.#file}-shm`),
    ];
    const copy = new PageCopy(this.#open(copyFile, "r+"), pageBytes, pageCount);

    let copied: WalEnd | undefined;
    /** Says how many frames the WAL has gained. */
    const catchUp = (): number => {
      beginRead(idle);
      const end = readWalEnd(index);
      if (!end) {
        idle.$client.exec("commit");
        return catchUp();
      }
      const after = !copied ? end.backfilled : copied.salt.equals(end.salt) ? copied.frames : 0;
      for (const [page, content] of readFrames(wal, pageBytes, after, end)) copy.putCommitted(page, content);
      reading.$client.exec("commit");
      [reading, idle, copied] = [idle, reading, end];
      return end.frames - after;
    };

    catchUp();
    const pagesPerStep = BYTES_PER_STEP / pageBytes;
    for (let step = 0; step * pagesPerStep < pageCount; step++) {
      onProgress((step * pagesPerStep) / pageCount);
      if (catchUp() > 0 && (copied?.frames ?? 0) > DRAIN_AFTER_FRAMES) {
        // The WAL starts again only if every open read began after it was drained. The writer's own draining comes
        // straight after a commit, when the read held here is still older than that.
        this.#drain();
        catchUp();
      }
      copy.putFromMain(main, step * pagesPerStep + 1, pagesPerStep);
      if ((step + 1) % STEPS_PER_FLUSH === 0) copy.flush();
    }
    copy.finish();
  }

  /** Connections first, since their locks would go with the descriptors. */
  close(): void {
    for (const { $client } of this.#connections.toReversed()) $client.close();
    for (const descriptor of this.#descriptors) closeSync(descriptor);
  }

  #drain(): void {
    try {
      this.#drainer ??= this.#connect(false);
      drainWal(this.#drainer);
    } catch (error) {
      // A user who may only read the file still gets a copy.
      if (!sqliteCode(error)?.startsWith("SQLITE_READONLY")) throw error;
    }
  }

  #connect(readonly: boolean): Db {
    const db = connect(this.#file, { readonly });
    this.#connections.push(db);
    return db;
  }

  #open(path: string, flags = "r"): number {
    const descriptor = openSync(path, flags);
    this.#descriptors.push(descriptor);
    return descriptor;
  }
}

/** Gives the number of pages that the read sees. */
function beginRead({ $client }: Db): number {
  $client.exec("begin");
  return Number($client.pragma("page_count", { simple: true }));
}

/** The file that is being filled. A page from the WAL is newer than the main file's, whichever is copied first. */
class PageCopy {
  readonly #descriptor: number;
  readonly #pageBytes: number;
  /** A bit for each of the pages that the file had at the start. */
  readonly #committed: Uint8Array;
  readonly #pageCount: number;
  readonly #buffer = Buffer.alloc(BYTES_PER_STEP);

  constructor(descriptor: number, pageBytes: number, pageCount: number) {
    this.#descriptor = descriptor;
    this.#pageBytes = pageBytes;
    this.#pageCount = pageCount;
    this.#committed = new Uint8Array((pageCount >>> 3) + 1);
  }

  putCommitted(page: number, content: Buffer): void {
    writeFully(this.#descriptor, content, (page - 1) * this.#pageBytes);
    if (page <= this.#pageCount) this.#committed[page >>> 3] = this.#bitsAround(page) | (1 << (page & 7));
  }

  putFromMain(main: number, firstPage: number, pages: number): void {
    const end = Math.min(firstPage + pages, this.#pageCount + 1);
    for (let page = firstPage; page < end; page++) {
      const start = page;
      while (page < end && !(this.#bitsAround(page) & (1 << (page & 7)))) page++;
      const offset = (start - 1) * this.#pageBytes;
      const length = readSync(main, this.#buffer, 0, (page - start) * this.#pageBytes, offset);
      writeFully(this.#descriptor, this.#buffer.subarray(0, length), offset);
    }
  }

  flush(): void {
    fdatasyncSync(this.#descriptor);
  }

  finish(): void {
    readSync(this.#descriptor, this.#buffer, 0, this.#pageBytes, 0);
    ftruncateSync(this.#descriptor, this.#buffer.readUInt32BE(PAGE_COUNT_AT) * this.#pageBytes);
    writeFully(this.#descriptor, NOT_WAL, JOURNAL_MODE_AT);
  }

  #bitsAround(page: number): number {
    return this.#committed[page >>> 3] ?? 0;
  }
}
