import { type ChildProcess, fork } from "node:child_process";
import { existsSync } from "node:fs";
import { constants, getPriority, setPriority } from "node:os";
import { resolve } from "node:path";
import { readSettings } from "@sexton/console/settings";
import { UserError } from "@sexton/protocol";
import { packagePath } from "@sexton/sqlite";
import type { ServerOptions, ServerReport } from "./serve.ts";

/** The world in the data folder with its worker, or those that a file lists. */
type Worlds = { workerUrl: string; staffToken: string } | { worldsFile: string; staffToken?: string };

export type ConsoleOptions = Worlds & {
  dataDir: string;
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** Serves the source with hot reload, rather than the build. */
  dev?: boolean;
};

export interface RunningConsole {
  url: string;
  /** A one-time link at which to create the first admin. Undefined once there is one. */
  setupUrl?: string;
  hasSingleSignOn: boolean;
  stop(): Promise<void>;
  /** The exit code of the console's process. */
  exited: Promise<number>;
}

const STOP_TIMEOUT_MS = 5000;

/** Runs the console in a process of its own, where no page or query can hold up a tick. */
export async function startConsole(options: ConsoleOptions): Promise<RunningConsole> {
  const { host, port } = options;
  const env = {
    ...process.env,
    SEXTON_DATA: resolve(options.dataDir),
    SEXTON_STAFF_TOKEN: options.staffToken ?? process.env.SEXTON_STAFF_TOKEN,
    ...("worldsFile" in options
      ? { SEXTON_WORLDS: resolve(options.worldsFile), SEXTON_WORKER_URL: "" }
      : { SEXTON_WORLDS: "", SEXTON_WORKER_URL: options.workerUrl }),
  };
  const settings = readSettings(env);
  const dev = options.dev ?? settings.dev;
  const appDir = packagePath("apps", "console");
  if (!dev && !existsSync(resolve(appDir, ".next", "BUILD_ID"))) {
    throw new UserError("The console has not been built. Run `npm run build`.");
  }

  const serverOptions: ServerOptions = { appDir, host, port, dev };
  const child = fork(new URL("./console-server.js", import.meta.url), [JSON.stringify(serverOptions)], {
    cwd: appDir,
    env: { ...env, NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" },
  });
  const exited = new Promise<number>((done) => child.once("exit", (code) => done(code ?? 1)));
  const ready = await untilListening(child, exited);
  // Where the two share a core, the tick goes first.
  if (child.pid) setPriority(child.pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

  const url = settings.publicUrl ?? `http://${hostInUrl(host)}:${ready.port}`;
  return {
    url,
    setupUrl: ready.setupToken && `${url}/setup?token=${ready.setupToken}`,
    hasSingleSignOn: settings.oidc !== undefined,
    exited,
    async stop() {
      if (child.connected) child.disconnect();
      const timer = setTimeout(() => child.kill("SIGKILL"), STOP_TIMEOUT_MS);
      await exited;
      clearTimeout(timer);
    },
  };
}

function untilListening(child: ChildProcess, exited: Promise<number>) {
  return new Promise<Extract<ServerReport, { type: "listening" }>>((done, fail) => {
    child.once("error", fail);
    child.on("message", (report: ServerReport) => {
      if (report.type === "listening") done(report);
      if (report.type === "refused") fail(new UserError(report.message));
    });
    void exited.then((code) => fail(new UserError(`The console stopped while starting, with exit code ${code}.`)));
  });
}

function hostInUrl(host: string): string {
  if (host === "0.0.0.0" || host === "::") return "localhost";
  return host.includes(":") ? `[${host}]` : host;
}
