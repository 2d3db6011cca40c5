// Hands the auditor what the game was told and what the product says that players hold.
import { type Db, readHoldings } from "@sexton/db";
import type { Input, Result } from "@sexton/sim";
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
    if (input.type === "player.join") this.#everyone.add(input.playerId);
    if ("playerId" in result) this.#everyone.add(result.playerId);
  }

  noteEvents(events: readonly Told[]): void {
    for (const event of events) this.#auditor.promises.noteEvent(event);
  }

  audit(db: Db): void {
    this.#auditor.audit([...this.#everyone].map((playerId) => ({ playerId, holdings: readHoldings(db, playerId) })));
  }

  closeBooks(db: Db): { deaths: number; ledgerEntries: number } {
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
