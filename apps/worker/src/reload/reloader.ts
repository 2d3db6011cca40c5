import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { type AuditEntry, type ManifestsReload, RELOAD_ACTION, type ReloadRequest } from "@sexton/protocol";
import type { TickRequest } from "../ticker/protocol.ts";
import type { Preparation, ReloadFolders } from "./prepare.ts";

const MAX_RELOADS_AT_ONCE = 8;
/** Whom the audit log names when a request doesn't say. */
const UNNAMED_ACTOR = "staff token";

export interface ReloadRefusal {
  refused: "invalid_manifests" | "manifests_changed" | "too_many_commands";
  message: string;
}

/** Takes reloads one at a time, since each is worked out from the manifests that the one before left. */
export class Reloader {
  readonly #folders: ReloadFolders;
  readonly #enqueue: (request: TickRequest) => Promise<string>;
  #last: Promise<unknown> = Promise.resolve();
  #open = 0;

  constructor({ dataDir, manifestsDir }: ReloadFolders, enqueue: (request: TickRequest) => Promise<string>) {
    this.#folders = { dataDir, manifestsDir };
    this.#enqueue = enqueue;
  }

  async reload(request: ReloadRequest): Promise<ManifestsReload | ReloadRefusal> {
    if (this.#open >= MAX_RELOADS_AT_ONCE)
      return { refused: "too_many_commands", message: `${MAX_RELOADS_AT_ONCE} reloads are already under way` };
    this.#open++;
    const reload = this.#last.then(() => this.#run(request)).finally(() => this.#open--);
    // Its own caller hears of a failure.
    this.#last = reload.catch(() => {});
    return reload;
  }

  async #run({ actor = UNNAMED_ACTOR, reason, dryRun, digest }: ReloadRequest) {
    const prepared = await this.#prepare();
    if ("problem" in prepared) return { refused: "invalid_manifests", message: prepared.problem } as const;
    if (digest !== undefined && digest !== prepared.digest) {
      const message = "The manifests have changed since that dry run, so nothing was reloaded";
      return { refused: "manifests_changed", message } as const;
    }
    const { catalogJson, ...answer } = prepared;
    if (dryRun) return { tick: null, ...answer };
    const result = { ok: true, digest: answer.digest, changes: answer.changes };
    const audit: AuditEntry = { action: RELOAD_ACTION, success: true, actor, reason, details: { command: {}, result } };
    const { tick }: { tick: number } = JSON.parse(await this.#enqueue({ kind: "reload", catalogJson, audit }));
    return { tick, ...answer };
  }

  /** A thread for each reload, which gives its memory back when it ends. */
  async #prepare(): Promise<Preparation> {
    const thread = new Worker(new URL("./reload.thread.js", import.meta.url), { workerData: this.#folders });
    const [preparation] = await once(thread, "message");
    return preparation;
  }
}
