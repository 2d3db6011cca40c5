// What the tests of replicas share: a running `sexton replica run`, and ways to look at a folder.
import { openWorldReader, readMeta } from "@sexton/db";
import { closingAfter } from "@sexton/sqlite";
import { type SextonProcess, sexton, spawnSexton, until } from "../harness/index.ts";
import type { S3Server } from "../tools/s3-server.ts";

/** One path in the bucket, and the commands that work on it. */
export class TestReplica {
  static #made = 0;
  readonly path = `worlds/replica-${++TestReplica.#made}`;

  constructor(readonly s3: S3Server) {}

  command(name: string, dataDir: string, ...flags: string[]) {
    return sexton(this.args(name, dataDir, ...flags), { env: this.s3.env });
  }

  args(name: string, dataDir: string, ...flags: string[]): string[] {
    return ["replica", name, "--data", dataDir, "--url", this.s3.url(this.path), ...flags];
  }

  async run(dataDir: string, ...flags: string[]): Promise<RunningReplica> {
    const process = spawnSexton(this.args("run", dataDir, "--port", "0", ...flags), { env: this.s3.env });
    const url = await until("the replica to start", () => {
      const url = /"url":"(http[^"]+)"/.exec(process.output.stdout)?.[1];
      if (!url && process.child.exitCode !== null) throw new Error(`The replica exited: ${process.output.stderr}`);
      return url;
    });
    return new RunningReplica(process, url);
  }

  /** Runs until the folder as it is now has been uploaded, and stops cleanly. */
  async upload(dataDir: string): Promise<void> {
    const running = await this.run(dataDir);
    await running.caughtUp();
    if ((await running.stop()) !== 0) throw new Error(running.process.output.stderr);
  }

  async pointer() {
    return JSON.parse(await (await this.s3.request("GET", `${this.path}/replica.json`)).text());
  }
}

export class RunningReplica {
  constructor(
    readonly process: SextonProcess,
    readonly url: string,
  ) {}

  /** The latest that it has started. */
  async litestream(): Promise<{ life: string; pid: number; socket: string }> {
    const line = () => this.process.output.stdout.match(/^.*"socket":.*$/gm)?.at(-1);
    return JSON.parse(await until("Litestream to start", line));
  }

  /** The value of each series of `sexton_replica_<name>`. */
  async series(name: string): Promise<number[]> {
    const lines = (await (await fetch(`${this.url}/metrics`)).text()).split("\n");
    return lines.filter((line) => line.startsWith(`sexton_replica_${name}`)).map((line) => Number(line.split(" ")[1]));
  }

  async lagSeconds(): Promise<number> {
    return Math.max(...(await this.series("lag_seconds")));
  }

  /** Waits until the lag says that the replica has all that was committed before this call. */
  async caughtUp(): Promise<void> {
    await this.litestream();
    // The first reading starts the clock of a file that is new.
    await this.lagSeconds();
    const calledAtMs = Date.now();
    await until("the replica to catch up", async () => Date.now() - 1000 * (await this.lagSeconds()) > calledAtMs);
  }

  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    this.process.child.kill(signal);
    return this.process.exited;
  }
}

export const metaOf = (dataDir: string) => closingAfter(openWorldReader(dataDir), readMeta);
