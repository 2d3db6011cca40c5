// Runs the Litestream program. Only this file knows its flags, its configuration and its control socket.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { UserError } from "@sexton/protocol";
import { dataFiles, explainingProblems } from "@sexton/sqlite";
import { z } from "zod";
import type { Bucket } from "./bucket.ts";
import { litestreamEnvironment } from "./flags.ts";
import type { FileName } from "./pointer.ts";

/** The oldest that Sexton has been run with, and the first that loses no commit made during one of its checkpoints. */
const [OLDEST_USABLE, OLDEST_SAFE] = ["0.5.10", "0.5.15"];
const SNAPSHOT_EVERY_HOURS = 24;
/**
 * Each checkpoint takes the write lock, so there are a tenth of Litestream's usual number. The WAL still stays under the
 * size that the worker cuts it back to, which Litestream would answer with a whole new copy.
 */
const CHECKPOINT_AT_PAGES = 10_000;
/** That kind of checkpoint holds the write lock while it waits for readers, and ticks come first. */
const NEVER_TRUNCATE_PAGES = 2 ** 31 - 1;
/**
 * With any timeout, its default included, the end of a `/sync` request also ends the read that Litestream began during it.
 * Only that read keeps the worker from reusing the WAL, so commits would then go missing from the replica, unnoticed.
 */
const NO_TIMEOUT = -1;

/**
 * Ends the program when this process does, even by SIGKILL. The pipe closes, and a watcher removes the scratch folder, `$0`,
 * and kills its own process group.
 */
const TIED_TO_PARENT =
  'exec 3<&0; (read -r _ <&3; rm -rf -- "$0"; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&- </dev/null';

const isBefore = (version: string, other: string) => version.localeCompare(other, "en", { numeric: true }) < 0;

/** Refuses a program that can't be used, and gives a warning if it is not known to be safe. */
export async function checkLitestream(program: string): Promise<string | undefined> {
  const advice = `Install Litestream ${OLDEST_SAFE} or newer`;
  const { stdout } = await promisify(execFile)(program, ["version"]).catch((error: NodeJS.ErrnoException) => {
    const why = error.code === "ENOENT" ? "there is no such program" : error.message.trim();
    throw new UserError(`Can't run ${program}: ${why}. ${advice}, on PATH or at --litestream.`);
  });
  const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  if (version && isBefore(version, OLDEST_USABLE)) throw new UserError(`Litestream ${version} is too old. ${advice}.`);
  if (version && !isBefore(version, OLDEST_SAFE)) return undefined;
  return `Litestream ${version ?? "of an unknown version"} may silently miss a commit, and its replica then fails verify. ${advice}.`;
}

/** One life's files in the bucket, and the program that reads and writes them. */
export interface LifeStore {
  program: string;
  bucket: Bucket;
  lifeId: string;
}

function replicaConfig({ bucket: { address }, lifeId }: LifeStore, file: FileName) {
  const { bucket, path, endpoint, region } = address;
  const atEndpoint = endpoint ? { endpoint, "force-path-style": true } : {};
  return { type: "s3", bucket, path: `${path}/${lifeId}/${file}`, region, ...atEndpoint };
}

const logLineSchema = z.looseObject({ msg: z.string() });
export type LogLine = z.output<typeof logLineSchema> & { level: "warn" | "error" };

class LitestreamProcess {
  /** Undefined for a success, and otherwise how it ended. */
  readonly ended: Promise<string | undefined>;
  protected readonly dir = explainingProblems(tmpdir(), () => mkdtempSync(join(tmpdir(), "sexton-litestream-")));
  readonly #child: ChildProcess;

  constructor(
    program: string,
    [command, ...args]: [string, ...string[]],
    configIn: (dir: string) => object,
    onLog: (line: LogLine) => void = () => {},
  ) {
    // JSON is YAML too.
    const file = join(this.dir, "litestream.yml");
    const config = { logging: { type: "json", level: "warn", stderr: true }, ...configIn(this.dir) };
    explainingProblems(file, () => writeFileSync(file, JSON.stringify(config)));
    const line = [program, command, "-config", file, "-no-expand-env", ...args];
    const child = spawn("sh", ["-c", TIED_TO_PARENT, this.dir, ...line], {
      detached: true,
      env: litestreamEnvironment(),
      stdio: ["pipe", "ignore", "pipe"],
    });
    this.#child = child;
    let last = "";
    createInterface(child.stderr).on("line", (printed) => {
      const logged = parseLogLine(printed);
      last = String(logged.error ?? logged.msg);
      onLog(logged);
    });
    this.ended = once(child, "close")
      .then(([code, signal]) => (code === 0 ? undefined : (signal ?? (last || `exit code ${code}`))))
      .finally(() => rmSync(this.dir, { recursive: true, force: true }));
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** No life is ever resumed, so there is nothing to shut down gently. */
  async kill(): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.ended;
  }
}

function parseLogLine(printed: string): LogLine {
  try {
    // A line about compaction has a second `level`, which is the one that parsing keeps.
    const level = printed.includes('"level":"WARN"') ? "warn" : "error";
    return { ...logLineSchema.parse(JSON.parse(printed)), level };
  } catch {
    return { level: "error", msg: printed };
  }
}

const socketIn = (dir: string) => join(dir, "control.sock");
const syncAnswerSchema = z.object({ txid: z.number(), replicated_txid: z.number() });

/** `litestream replicate`, on these of a folder's files. */
export class Replication extends LitestreamProcess {
  readonly #dataDir: string;

  constructor(
    store: LifeStore & { dataDir: string; keepHours: number },
    files: FileName[],
    onLog: (line: LogLine) => void,
  ) {
    const { dataDir, keepHours } = store;
    const stateDir = resolve(dataFiles(dataDir).replica, "litestream");
    explainingProblems(stateDir, () => rmSync(stateDir, { recursive: true, force: true }));
    const configIn = (dir: string) => ({
      socket: { enabled: true, path: socketIn(dir) },
      // A time can be restored only from the snapshot before it.
      snapshot: { interval: `${SNAPSHOT_EVERY_HOURS}h`, retention: `${keepHours + SNAPSHOT_EVERY_HOURS}h` },
      dbs: files.map((file) => ({
        path: resolve(dataFiles(dataDir)[file]),
        "meta-path": join(stateDir, store.lifeId, file),
        // `sync` sets the pace. This only keeps the WAL moving during a long upload.
        "monitor-interval": "5s",
        "min-checkpoint-page-count": CHECKPOINT_AT_PAGES,
        "truncate-page-n": NEVER_TRUNCATE_PAGES,
        replica: replicaConfig(store, file),
      })),
    });
    super(store.program, ["replicate"], configIn, onLog);
    this.#dataDir = dataDir;
  }

  get socket(): string {
    return socketIn(this.dir);
  }

  sync(file: FileName): Promise<boolean> {
    return syncThrough(this.socket, resolve(dataFiles(this.#dataDir)[file]));
  }
}

/** Uploads what has been committed to a database. True only if Litestream says that the bucket now has all of it. */
export async function syncThrough(socketPath: string, path: string): Promise<boolean> {
  const asking = request({ socketPath, method: "POST", path: "/sync", agent: false });
  asking.on("error", () => {}).end(JSON.stringify({ path, wait: true, timeout: NO_TIMEOUT }));
  let body: string;
  try {
    body = await text((await once(asking, "response"))[0]);
  } catch {
    // It is starting or has ended, which `ended` reports.
    return false;
  }
  try {
    const { txid, replicated_txid } = syncAnswerSchema.parse(JSON.parse(body));
    return txid > 0 && replicated_txid >= txid;
  } catch {
    throw new UserError(`Litestream could not upload ${path}: ${body.trim()}`);
  }
}

/** Writes one of a life's files to `output`, as it last was or as it was at `atMs`. Gives the problem, if any. */
export async function download(store: LifeStore, file: FileName, output: string, atMs?: number) {
  const path = resolve(output);
  const at = atMs === undefined ? [] : ["-timestamp", new Date(atMs).toISOString()];
  const config = { dbs: [{ path, replica: replicaConfig(store, file) }] };
  try {
    return await new LitestreamProcess(store.program, ["restore", ...at, path], () => config).ended;
  } finally {
    rmSync(`${path}.tmp`, { force: true });
  }
}
