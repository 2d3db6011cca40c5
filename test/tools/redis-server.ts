import type { ChildProcess } from "node:child_process";
import { Redis } from "ioredis";
import { freePort, killServer, startServer } from "./programs.ts";

/** A real Redis on a loopback port of its own, which keeps nothing on disk. */
export class RedisServer {
  private child: ChildProcess | undefined;

  constructor(
    readonly port: number,
    private readonly args: string[] = [],
  ) {}

  static async start(args: string[] = []): Promise<RedisServer> {
    const server = new RedisServer(await freePort(), args);
    await server.start();
    return server;
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  async start(): Promise<void> {
    const args = ["--bind", "127.0.0.1", "--port", String(this.port), "--save", "", ...this.args];
    this.child = await startServer("redis-server", args, "Ready to accept connections");
  }

  stop(): Promise<void> {
    return killServer(this.child);
  }

  freeze(): void {
    this.child?.kill("SIGSTOP");
  }

  thaw(): void {
    this.child?.kill("SIGCONT");
  }

  /** Holds a world's jobs in its queue, so that a test can lose them however slow the machine is. */
  async pauseQueue(worldId: string): Promise<void> {
    await this.call("HSET", `sexton:${worldId}:persist-retry:meta`, "paused", "1");
  }

  async call(command: string, ...args: string[]): Promise<unknown> {
    const client = new Redis(this.url);
    try {
      return await client.call(command, ...args);
    } finally {
      client.disconnect();
    }
  }
}
