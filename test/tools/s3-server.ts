import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AwsClient } from "aws4fetch";
import { findProgram } from "../../scripts/steps/programs.mjs";
import { until } from "../harness/waiting.ts";
import { freePort, killServer } from "./programs.ts";

const CREDENTIALS = { accessKeyId: "key-for-tests", secretAccessKey: "secret-for-tests" };
const PARTS = ["master", "volume", "filer", "s3"];

/** SeaweedFS as a real S3 with one bucket, on loopback ports of its own. It checks signatures and conditional PUTs. */
export class S3Server {
  readonly bucket = "replicas";
  readonly #client = new AwsClient({ ...CREDENTIALS, service: "s3", region: "us-east-1", retries: 0 });

  private constructor(
    readonly endpoint: string,
    private readonly dir: string,
    private readonly child: ChildProcess,
  ) {}

  static async start(): Promise<S3Server> {
    const dir = mkdtempSync(join(tmpdir(), "sexton-s3-"));
    const credentials = [{ accessKey: CREDENTIALS.accessKeyId, secretKey: CREDENTIALS.secretAccessKey }];
    const identities = [{ name: "tests", credentials, actions: ["Admin", "Read", "Write", "List"] }];
    writeFileSync(join(dir, "s3.json"), JSON.stringify({ identities }));

    const ports = new Set<number>();
    while (ports.size < 2 * PARTS.length) ports.add(await freePort());
    const portFlags = PARTS.flatMap((part) => [`-${part}.port`, `-${part}.port.grpc`]);
    const flags = {
      ...Object.fromEntries([...ports].map((port, index) => [portFlags[index], port])),
      "-dir": dir,
      "-ip": "127.0.0.1",
      "-ip.bind": "127.0.0.1",
      "-master.telemetry": false,
      "-master.volumeSizeLimitMB": 1024,
      "-volume.max": 100,
      "-volume.minFreeSpace": "100MiB",
      "-filer.localSocket": join(dir, "filer.sock"),
      "-s3": true,
      "-s3.config": join(dir, "s3.json"),
      "-s3.localSocket": join(dir, "s3.sock"),
      "-s3.port.iceberg": 0,
    };
    const args = ["server", ...Object.entries(flags).map(([flag, value]) => `${flag}=${value}`)];
    const child = spawn(findProgram("weed") ?? "weed", args, {
      cwd: dir,
      env: { NODE_ENV: "test" },
      stdio: ["ignore", "ignore", "pipe"],
    });
    const server = new S3Server(`http://127.0.0.1:${[...ports][portFlags.indexOf("-s3.port")]}`, dir, child);
    await server.#untilWritable().catch(async (error) => {
      await server.stop();
      throw error;
    });
    return server;
  }

  async #untilWritable(): Promise<void> {
    let log = "";
    this.child.stderr?.on("data", (text) => {
      log = (log + text).slice(-4000);
    });
    const put = async (key: string, body?: string) => {
      if (this.child.exitCode !== null) throw new Error(`SeaweedFS did not start:\n${log}`);
      return (await this.request("PUT", key, body).catch(() => undefined))?.ok;
    };
    await until("the bucket", () => put(""), 150_000);
    await until("a first object", () => put("ready", "ready"), 150_000);
  }

  /** What `sexton replica` needs to reach this server, and no other address. */
  get env(): Record<string, string | undefined> {
    return {
      SEXTON_REPLICA_ENDPOINT: this.endpoint,
      SEXTON_LITESTREAM: findProgram("litestream"),
      AWS_ACCESS_KEY_ID: CREDENTIALS.accessKeyId,
      AWS_SECRET_ACCESS_KEY: CREDENTIALS.secretAccessKey,
      AWS_SESSION_TOKEN: undefined,
      AWS_EC2_METADATA_DISABLED: "true",
      // It breaks Litestream's S3 client.
      AWS_CA_BUNDLE: undefined,
    };
  }

  url(path: string): string {
    return `s3://${this.bucket}/${path}`;
  }

  request(method: string, key: string, body?: string | Uint8Array<ArrayBuffer>): Promise<Response> {
    return this.#client.fetch(`${this.endpoint}/${this.bucket}/${key}`, { method, body });
  }

  /** The first thousand objects under `prefix`. */
  async list(prefix: string): Promise<{ key: string; bytes: number }[]> {
    const xml = await (await this.request("GET", `?list-type=2&prefix=${prefix}`)).text();
    return [...xml.matchAll(/<Key>(.+?)<\/Key>.*?<Size>(\d+)</gs)].map(([, key = "", size]) => ({
      key,
      bytes: Number(size),
    }));
  }

  freeze(): void {
    this.child.kill("SIGSTOP");
  }

  thaw(): void {
    this.child.kill("SIGCONT");
  }

  async stop(): Promise<void> {
    await killServer(this.child);
    rmSync(this.dir, { recursive: true, force: true });
  }
}
