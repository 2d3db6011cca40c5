// Hands the auditor what the game was told and what the product says that players hold.

import { readCatalog, readHoldings } from "@sexton/db";
import type { Result } from "@sexton/protocol";
import type { Input } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { Auditor } from "./auditor/auditor.ts";
import type { Told } from "./auditor/promises.ts";

export class Inspection {
  readonly #auditor: Auditor;
  readonly #everyone = new Set<string>();
  #staffCommands = 0;

  constructor(worldFile: string) {
    this.#auditor = new Auditor(worldFile);
  }

  /** Call once for each command that ran, however often it was sent. */
  noteAnswer(input: Input, result: Result): void {
    const command = input.type === "rejected" ? input.attempt : input;
    if (command && isAudited(command)) this.#staffCommands++;
    if (input.type === "rejected" || !result.ok) return;
    this.#auditor.promises.noteCommand(input, result);
    if ("playerId" in input) this.#everyone.add(input.playerId);
    if ("playerId" in result) this.#everyone.add(result.playerId);
  }

  /** Call at the start, and after each change of manifests, with the first tick that runs on them. */
  noteManifests(db: Db, fromTick: number): void {
    this.#auditor.manifests.note(fromTick, readCatalog(db));
  }

  /** Each leaves an audit row. */
  noteReload(): void {
    this.#staffCommands++;
  }

  noteEvents(events: readonly Told[]): void {
    for (const event of events) this.#auditor.promises.noteEvent(event);
  }

  audit(db: Db): void {
    this.#auditor.audit([...this.#everyone].map((playerId) => ({ playerId, holdings: readHoldings(db, playerId) })));
  }

  closeBooks(db: Db) {
    this.audit(db);
    return { ...this.#auditor.closeBooks(this.#staffCommands), ledgerEntries: this.#auditor.ledgerEntries };
  }

  close(): void {
    this.#auditor.close();
  }
}

function isAudited({ type, dryRun }: { type: string; dryRun?: boolean }): boolean {
  return type.startsWith("staff.") && !dryRun;
}
