import { type ChildProcess, spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { findProgram } from "../../scripts/steps/programs.mjs";
import { scratchDir } from "../harness/command.ts";
import { until } from "../harness/waiting.ts";
import { freePort, killServer } from "../tools/programs.ts";

export const CONTROL_PLANE = ["etcd", "kube-apiserver", "kube-controller-manager"];

/** A real Kubernetes on loopback, but for its nodes: it makes pods and claims, which stay Pending. */
export class ControlPlane {
  readonly #dir = scratchDir();
  readonly kubeconfig = join(this.#dir, "kubeconfig");
  readonly #certificate = join(this.#dir, "apiserver.crt");
  readonly #token = randomUUID();
  readonly #children: ChildProcess[] = [];
  #url = "";
  #failure: string | undefined;

  async start(): Promise<void> {
    const ports = new Set<number>();
    while (ports.size < 3) ports.add(await freePort());
    const [apiPort, etcdPort, peerPort] = ports;
    const etcdUrl = `http://127.0.0.1:${etcdPort}`;
    this.#url = `https://127.0.0.1:${apiPort}`;
    this.#writeCredentials();

    this.#run("etcd", {
      "data-dir": "etcd",
      "listen-client-urls": etcdUrl,
      "advertise-client-urls": etcdUrl,
      "listen-peer-urls": `http://127.0.0.1:${peerPort}`,
    });
    this.#run("kube-apiserver", {
      "etcd-servers": etcdUrl,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "endpoint-reconciler-type": "none",
      "secure-port": apiPort,
      "cert-dir": this.#dir,
      "token-auth-file": "tokens.csv",
      "authorization-mode": "RBAC",
      "service-cluster-ip-range": "10.0.0.0/24",
      "service-account-issuer": "tests",
      "service-account-key-file": "accounts.key",
      "service-account-signing-key-file": "accounts.key",
    });
    const isReady = () => {
      if (this.#failure) throw new Error(this.#failure);
      return this.#send("GET", "/readyz").catch(() => undefined);
    };
    await until("the API server", isReady, 150_000);
    this.#run("kube-controller-manager", {
      kubeconfig: this.kubeconfig,
      controllers: "statefulset,serviceaccount,garbagecollector",
      "leader-elect": false,
      "secure-port": 0,
    });
  }

  #writeCredentials(): void {
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    writeFileSync(join(this.#dir, "accounts.key"), privateKey.export({ type: "sec1", format: "pem" }));
    writeFileSync(join(this.#dir, "tokens.csv"), `${this.#token},admin,admin,system:masters\n`);
    const config = {
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name: "tests", cluster: { server: this.#url, "certificate-authority": this.#certificate } }],
      users: [{ name: "admin", user: { token: this.#token } }],
      contexts: [{ name: "tests", context: { cluster: "tests", user: "admin" } }],
      "current-context": "tests",
    };
    writeFileSync(this.kubeconfig, JSON.stringify(config), { mode: 0o600 });
  }

  #run(program: string, flags: Record<string, unknown>): void {
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const child = spawn(findProgram(program) ?? program, args, {
      cwd: this.#dir,
      // etcd 3.4 won't start on Arm without this.
      env: process.arch === "arm64" ? { ETCD_UNSUPPORTED_ARCH: "arm64" } : {},
      stdio: ["ignore", "ignore", "pipe"],
    });
    let log = "";
    child.stderr.on("data", (chunk) => {
      log = (log + chunk).slice(-4000);
    });
    child.on("close", () => {
      this.#failure ??= `${program} stopped:\n${log}`;
    });
    this.#children.push(child);
  }

  async #send(method: string, path: string, body?: object): Promise<string> {
    const headers = { authorization: `Bearer ${this.#token}`, "content-type": "application/json" };
    const sent = request(this.#url + path, { method, headers, ca: readFileSync(this.#certificate) });
    const [response] = await once(sent.end(body && JSON.stringify(body)), "response");
    const answer = await text(response);
    if (response.statusCode >= 300) throw new Error(`${method} ${path} got ${response.statusCode}: ${answer}`);
    return answer;
  }

  async call(method: string, path: string, body?: object) {
    if (this.#failure) throw new Error(this.#failure);
    return JSON.parse(await this.#send(method, path, body));
  }

  async stop(): Promise<void> {
    await Promise.all(this.#children.map(killServer));
  }
}
