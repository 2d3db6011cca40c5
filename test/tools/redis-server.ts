import { type ChildProcess, execFileSync } from "node:child_process";
import { join } from "node:path";
import { Redis } from "ioredis";
import { freePort, killServer, startServer } from "./programs.ts";

/** The arguments for a second port that speaks TLS, under a self-signed certificate made in `dir`. */
export async function withTls(dir: string): Promise<{ args: string[]; port: number; certificate: string }> {
  const [key, certificate] = [join(dir, "key.pem"), join(dir, "certificate.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", certificate], { stdio: "ignore" });
  const port = await freePort();
  const files = ["--tls-cert-file", certificate, "--tls-key-file", key];
  return { args: ["--tls-port", String(port), ...files, "--tls-auth-clients", "no"], port, certificate };
}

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
