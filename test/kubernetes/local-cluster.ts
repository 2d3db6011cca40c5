// Does a kubelet's work for the chart's pods, with processes on loopback in place of containers.
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type SextonProcess, scratchDir, sexton, spawnSexton } from "../harness/command.ts";
import { until } from "../harness/waiting.ts";
import { freePort } from "../tools/programs.ts";
import { type KubeObject, objectOf } from "./helm.ts";

type Strings = Record<string, string>;
type Probe = { httpGet: { path: string; port: string } };

interface Container {
  name: string;
  args: string[];
  env: { name: string; value?: string; valueFrom?: { secretKeyRef: { name: string; key: string } } }[];
  volumeMounts: { name: string; mountPath: string }[];
  ports?: { name: string; containerPort: number }[];
  startupProbe?: Probe;
  livenessProbe?: Probe;
  readinessProbe?: Probe;
}

interface Volume {
  name: string;
  configMap?: { name: string; items?: { key: string; path: string }[] };
}

type StatefulSet = KubeObject<{
  template: {
    metadata: { labels: Strings };
    spec: { initContainers?: Container[]; containers: Container[]; volumes: Volume[] };
  };
  volumeClaimTemplates: { metadata: { name: string } }[];
}>;
type Service = KubeObject<{ selector: Strings; ports: { port: number; targetPort: string }[] }>;
type Data = KubeObject & { data: Strings };

/** A pod goes by its StatefulSet's name. */
export class LocalCluster {
  readonly #folders = new Map<string, string>();
  readonly #ports = new Map<string, number>();
  readonly #running = new Map<string, SextonProcess>();

  /**
   * @param objects The chart's, and the Secrets (in plain text) and ConfigMaps that they name. Replace them to upgrade.
   * @param imageEnv What every container has from its image.
   */
  constructor(
    public objects: KubeObject[],
    private readonly imageEnv: Record<string, string | undefined>,
  ) {}

  get pods(): string[] {
    return this.objects.filter(({ kind }) => kind === "StatefulSet").map(({ metadata }) => metadata.name);
  }

  async startAll(): Promise<void> {
    for (const pod of this.pods) {
      for (const { name } of this.#specOf(pod).containers.flatMap(({ ports = [] }) => ports)) {
        let port = await freePort();
        while ([...this.#ports.values()].includes(port)) port = await freePort();
        this.#ports.set(`${pod}/${name}`, port);
      }
    }
    await Promise.all(this.pods.map((pod) => this.start(pod)));
  }

  /** Resolves once every probe of the pod answers. */
  async start(pod: string): Promise<void> {
    const { initContainers = [], containers } = this.#specOf(pod);
    for (const { name, args } of initContainers) {
      const { status, stderr } = await this.exec(pod, name, args);
      if (status !== 0) throw new Error(`${name} of ${pod} failed: ${stderr}`);
    }
    await Promise.all(containers.map((container) => this.#run(pod, container)));
  }

  async #run(pod: string, container: Container): Promise<void> {
    const running = spawnSexton(container.args, { env: this.#environmentOf(pod, container) });
    this.#running.set(`${pod}/${container.name}`, running);
    for (const probe of [container.startupProbe, container.livenessProbe, container.readinessProbe]) {
      if (!probe) continue;
      const url = this.#urlOf(pod, probe.httpGet.port) + probe.httpGet.path;
      const answers = async () => {
        if (running.child.exitCode !== null) throw new Error(`${container.name} exited: ${running.output.stderr}`);
        return (await fetch(url, { redirect: "manual" }).catch(() => undefined))?.ok;
      };
      await until(`${probe.httpGet.path} of ${pod}'s ${container.name}`, answers, 150_000);
    }
  }

  /** Sends SIGTERM to all the pod's containers at once, and gives their exit codes. */
  stop(pod: string): Promise<(number | null | undefined)[]> {
    return Promise.all(
      this.#specOf(pod).containers.map(({ name }) => {
        const running = this.#running.get(`${pod}/${name}`);
        running?.child.kill("SIGTERM");
        return running?.exited;
      }),
    );
  }

  /** Its next start has empty ones. */
  loseVolumes(pod: string): void {
    for (const key of this.#folders.keys()) if (key.startsWith(`${pod}/`)) this.#folders.delete(key);
  }

  /** As `kubectl exec POD --container NAME -- sexton ARGS`. */
  exec(pod: string, name: string, args: string[]) {
    const { initContainers = [], containers } = this.#specOf(pod);
    const container = [...initContainers, ...containers].find((container) => container.name === name);
    if (!container) throw new Error(`${pod} has no container named ${name}`);
    return sexton(args, { env: this.#environmentOf(pod, container) });
  }

  processOf(pod: string, container: string): SextonProcess | undefined {
    return this.#running.get(`${pod}/${container}`);
  }

  /** Follows each Service's address in `text` to a pod and its port. */
  resolve(text: string): string {
    return text.replaceAll(/http:\/\/([\w-]+)\.game\.svc:(\d+)/g, (address, name: string, port: string) => {
      const { selector, ports } = objectOf<Service>(this.objects, "Service", name).spec;
      const [pod, ...others] = this.pods.filter((pod) => {
        const { labels } = this.#setOf(pod).template.metadata;
        return Object.entries(selector).every(([label, value]) => labels[label] === value);
      });
      const target = ports.find((entry) => entry.port === Number(port))?.targetPort;
      if (!pod || others.length > 0 || !target) throw new Error(`${address} doesn't lead to one port of one pod`);
      return this.#urlOf(pod, target);
    });
  }

  #setOf(pod: string) {
    return objectOf<StatefulSet>(this.objects, "StatefulSet", pod).spec;
  }

  #specOf(pod: string) {
    return this.#setOf(pod).template.spec;
  }

  #urlOf(pod: string, portName: string): string {
    const port = this.#ports.get(`${pod}/${portName}`);
    if (!port) throw new Error(`${pod} has no port named ${portName}`);
    return `http://127.0.0.1:${port}`;
  }

  #environmentOf(pod: string, { env, ports = [], volumeMounts }: Container) {
    const local = (value: string): string => {
      if (value === "0.0.0.0") return "127.0.0.1";
      const port = ports.find(({ containerPort }) => String(containerPort) === value);
      if (port) return new URL(this.#urlOf(pod, port.name)).port;
      if (!value.startsWith("/")) return value;
      const mount = volumeMounts.find(({ mountPath }) => `${value}/`.startsWith(`${mountPath}/`));
      if (!mount) throw new Error(`${value} is on no volume of ${pod}`);
      return this.#folderOf(pod, mount.name) + value.slice(mount.mountPath.length);
    };
    const variables = env.map(({ name, value = "", valueFrom }) => {
      if (!valueFrom) return [name, local(value)];
      const { name: secret, key } = valueFrom.secretKeyRef;
      const found = objectOf<Data>(this.objects, "Secret", secret).data[key];
      if (found === undefined) throw new Error(`The Secret ${secret} has no key ${key}`);
      return [name, found];
    });
    return { ...this.imageEnv, TMPDIR: local("/tmp"), ...Object.fromEntries(variables) };
  }

  #folderOf(pod: string, volumeName: string): string {
    const known = this.#folders.get(`${pod}/${volumeName}`);
    if (known) return known;
    const claims: Volume[] = this.#setOf(pod).volumeClaimTemplates.map(({ metadata }) => metadata);
    const volume = [...this.#specOf(pod).volumes, ...claims].find(({ name }) => name === volumeName);
    if (!volume) throw new Error(`${pod} has no volume named ${volumeName}`);
    const folder = scratchDir();
    if (volume.configMap) this.#project(volume.configMap, folder);
    if (claims.includes(volume)) mkdirSync(join(folder, "lost+found"));
    this.#folders.set(`${pod}/${volumeName}`, folder);
    return folder;
  }

  /** A kubelet keeps the files in a hidden folder, behind two links. */
  #project({ name, items }: NonNullable<Volume["configMap"]>, folder: string): void {
    const { data } = objectOf<Data>(this.objects, "ConfigMap", name);
    for (const { key, path } of items ?? Object.keys(data).map((key) => ({ key, path: key }))) {
      const file = join(folder, "..1", path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, this.resolve(data[key] ?? ""));
    }
    symlinkSync("..1", join(folder, "..data"));
    for (const entry of readdirSync(join(folder, "..1"))) symlinkSync(join("..data", entry), join(folder, entry));
  }
}
