// Real workers, each with a real reader beside it, and the worlds file that lists them.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createClient, type SextonClient } from "@sexton/client";
import { freePort } from "../tools/programs.ts";
import { type SextonProcess, type SpawnOptions, scratchDir, sexton, spawnSexton } from "./command.ts";
import { until } from "./waiting.ts";
import { GAME_TOKEN, STAFF_TOKEN, TestWorker, unreachableRedis, type WorkerOptions } from "./worker.ts";

const STAFF_ENV = { SEXTON_STAFF_TOKEN: STAFF_TOKEN };

/** A real `sexton reader` on a free port, which it keeps across restarts. */
export class TestReader {
  readonly dataDir: string;
  url = "";
  readonly #options: SpawnOptions;
  #process: SextonProcess | undefined;

  static async start(dataDir: string, options: SpawnOptions = {}): Promise<TestReader> {
    const reader = new TestReader(dataDir, options);
    await reader.launch();
    return reader;
  }

  constructor(dataDir: string, options: SpawnOptions = {}) {
    this.dataDir = dataDir;
    this.#options = options;
  }

  get process(): SextonProcess {
    if (!this.#process) throw new Error("The reader has not been launched");
    return this.#process;
  }

  async launch(): Promise<void> {
    this.url ||= `http://127.0.0.1:${await freePort()}`;
    const args = ["reader", "--data", this.dataDir, "--port", new URL(this.url).port];
    this.#process = spawnSexton(args, { ...this.#options, env: { ...STAFF_ENV, ...this.#options.env } });
    const { child, output } = this.#process;
    await until("the reader to start", async () => {
      if (child.exitCode !== null || child.signalCode !== null) throw new Error(`The reader exited: ${output.stderr}`);
      return (await fetch(`${this.url}/healthz`).catch(() => undefined))?.ok;
    });
  }

  /** Gives the exit code. */
  stop(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> {
    this.process.child.kill(signal);
    return this.process.exited;
  }
}

/** One world's machine: a worker and a reader on one folder, at addresses that never change. */
export class TestMachine {
  readonly id: string;
  readonly worker: TestWorker;
  readonly reader: TestReader;

  /** With no `redisUrl` it has no retry queue, which saves seconds. */
  static async start(id: string, options: WorkerOptions = {}): Promise<TestMachine> {
    const redisUrl = options.redisUrl ?? (await unreachableRedis());
    const worker = await TestWorker.start({ ...options, redisUrl, flags: ["--world", id, ...(options.flags ?? [])] });
    return new TestMachine(id, worker, await TestReader.start(worker.dataDir, { checkout: options.checkout }));
  }

  constructor(id: string, worker: TestWorker, reader: TestReader) {
    this.id = id;
    this.worker = worker;
    this.reader = reader;
  }

  /** Its line in a worlds file. */
  get entry(): { id: string; workerUrl: string; readerUrl: string } {
    return { id: this.id, workerUrl: this.worker.url, readerUrl: this.reader.url };
  }

  /** With the game's token, and naming its world. */
  get game(): SextonClient {
    return createClient({ url: this.worker.url, token: GAME_TOKEN, world: this.id });
  }

  /** Gives the backup's file. */
  async backUp(): Promise<string> {
    const file = join(scratchDir(), `${this.id}.backup`);
    await mustSucceed(["backup", file, "--data", this.worker.dataDir]);
    return file;
  }

  /** Loses the disk, and starts again from a backup. */
  async restore(backup: string): Promise<void> {
    const { dataDir } = this.worker;
    await this.stop();
    rmSync(dataDir, { recursive: true });
    await mustSucceed(["backup", "restore", backup, "--data", dataDir]);
    await this.launch();
  }

  async launch(): Promise<void> {
    await Promise.all([this.worker.launch(), this.reader.launch()]);
  }

  async stop(): Promise<void> {
    await Promise.all([this.worker.stop(), this.reader.stop()]);
  }

  /** Both still take connections, and answer nothing until `thaw`. */
  freeze(): void {
    for (const { process } of [this.worker, this.reader]) process.child.kill("SIGSTOP");
  }

  thaw(): void {
    for (const { process } of [this.worker, this.reader]) process.child.kill("SIGCONT");
  }
}

export class TestFleet<Id extends string = string> {
  readonly machines: TestMachine[];
  readonly worldsFile: string;

  static async start<const Id extends string>(ids: readonly Id[], options?: WorkerOptions): Promise<TestFleet<Id>> {
    return new TestFleet(await Promise.all(ids.map((id) => TestMachine.start(id, options))));
  }

  constructor(machines: TestMachine[]) {
    this.machines = machines;
    this.worldsFile = writeWorldsFile(machines.map(({ entry }) => entry));
  }

  machine(id: Id): TestMachine {
    const found = this.machines.find((machine) => machine.id === id);
    if (!found) throw new Error(`The fleet has no world ${id}`);
    return found;
  }

  /** Runs `sexton fleet check` to its end. */
  check(...flags: string[]) {
    return sexton(["fleet", "check", "--worlds", this.worldsFile, ...flags], { env: STAFF_ENV });
  }

  async stop(): Promise<void> {
    await Promise.all(this.machines.map((machine) => machine.stop()));
  }
}

export function writeWorldsFile(entries: readonly unknown[]): string {
  const file = join(scratchDir(), "worlds.json");
  writeFileSync(file, JSON.stringify(entries));
  return file;
}

async function mustSucceed(args: string[]): Promise<void> {
  const { status, stdout, stderr } = await sexton(args);
  if (status !== 0) throw new Error(`sexton ${args.join(" ")} failed: ${stdout}${stderr}`);
}
