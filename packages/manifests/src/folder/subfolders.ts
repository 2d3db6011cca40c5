import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { UserError } from "@sexton/protocol";
import type { ManifestFile } from "../encoding.ts";
import { isInItemSubfolder } from "../layout.ts";
import type { ByteBudget } from "../limits.ts";
import { attempt, sizeOf, unreadable } from "./attempt.ts";

export const MAX_SUBFOLDER_DEPTH = 8;
/** A link can lead into a tree of any size. */
const MAX_SUBFOLDERS = 10_000;

/** Reads what lies below `items/`, and the loot tables. Nothing there may stop the start, so what can't be read is a warning. */
export class SubfolderReader {
  readonly files: ManifestFile[] = [];
  readonly warnings: string[] = [];
  readonly #dir: string;
  readonly #room: ByteBudget;
  readonly #seen = new Set<string>();

  constructor(dir: string, room: ByteBudget) {
    this.#dir = dir;
    this.#room = room;
  }

  /** `path` is relative to the manifests folder, and may be a file or a folder. */
  visit(path: string): void {
    const parts = path.split("/");
    if (parts.at(-1)?.startsWith(".") || this.#seen.size > MAX_SUBFOLDERS) return;
    const at = join(this.#dir, path);
    this.#skipIfUnreadable(() => {
      if (attempt(at, (entry) => statSync(entry, { throwIfNoEntry: false }))?.isDirectory())
        this.#enter(path, parts.length - 1);
      else if (parts.length > 2)
        this.files.push({ path, bytes: isInItemSubfolder(path) ? this.#read(at) : new Uint8Array() });
    });
  }

  add(path: string): void {
    this.#skipIfUnreadable(() => this.files.push({ path, bytes: this.#read(join(this.#dir, path)) }));
  }

  #skipIfUnreadable(read: () => void): void {
    try {
      read();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.warnings.push(`${error.message}; it is skipped`);
    }
  }

  #enter(path: string, depth: number): void {
    const at = join(this.#dir, path);
    const realPathOf = (folder: string) =>
      join(
        attempt(folder, (link) => realpathSync(link)),
        sep,
      );
    const real = realPathOf(at);
    const parent = join(this.#dir, path.slice(0, path.lastIndexOf("/")));
    if ([parent, this.#dir].some((outer) => realPathOf(outer).startsWith(real))) {
      throw unreadable(at, "it links to a folder that holds it");
    }
    if (this.#seen.has(real)) return;
    if (depth > MAX_SUBFOLDER_DEPTH) throw unreadable(at, `it is more than ${MAX_SUBFOLDER_DEPTH} subfolders deep`);
    if (this.#seen.add(real).size > MAX_SUBFOLDERS) {
      throw unreadable(at, `only the first ${MAX_SUBFOLDERS} subfolders are read`);
    }
    for (const name of attempt(at, (folder) => readdirSync(folder)).sort()) this.visit(`${path}/${name}`);
  }

  #read(file: string): Uint8Array {
    const refusal = this.#room.take(sizeOf(file));
    if (refusal) throw unreadable(file, refusal);
    return attempt(file, (path) => readFileSync(path));
  }
}
