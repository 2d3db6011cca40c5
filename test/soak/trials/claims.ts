// Players who are owed something, and the console's own code for asking, approving and sending it.
import { randomUUID } from "node:crypto";
import { openWorldReader } from "@sexton/db";
import { readEntries } from "@sexton/db/ledger";
import { WILDERNESS } from "@sexton/sim/testing";
import { closingAfter } from "@sexton/sqlite";
import { createStaffDb } from "@sexton/staff";
import { type ItemRequest, listRequests } from "@sexton/staff/requests";
import { askForCompensation, askForConfiscation, askForRestore } from "../../../apps/console/src/approvals/asking.ts";
import { sendNext } from "../../../apps/console/src/approvals/background.ts";
import { approve } from "../../../apps/console/src/approvals/deciding.ts";
import { createServices } from "../../../apps/console/src/server/services.ts";
import { readSettings } from "../../../apps/console/src/server/settings.ts";
import { withWorldFile } from "../../faults/rig.ts";
import { STAFF_TOKEN, type TestWorker } from "../../harness/index.ts";
import { Finding } from "../auditor/tally.ts";

const ITEM = { itemId: "dragon_scimitar", quantity: 1 };
const STATES = ["waiting", "sending", "delivered", "failed"] as const;
const ALL = Number.MAX_SAFE_INTEGER;

/** Each request has a ticket of its own, by which the world's audit log shows how often it paid. */
export class Claims {
  readonly #worker: TestWorker;
  readonly #services: ReturnType<typeof createServices>;

  constructor(worker: TestWorker) {
    this.#worker = worker;
    const env = { SEXTON_DATA: worker.dataDir, SEXTON_WORKER_URL: worker.url, SEXTON_STAFF_TOKEN: STAFF_TOKEN };
    createStaffDb(worker.dataDir).$client.close();
    this.#services = createServices(readSettings(env));
  }

  async askForCompensation(): Promise<void> {
    const playerId = await this.#newPlayer();
    await askForCompensation(this.#services, "Sam", { playerId, ...asking() });
  }

  /** For a unit that the killer took, which only an approval can mint. */
  async askForRestore(): Promise<void> {
    const worker = this.#worker;
    const [playerId, killerId] = [await this.#newPlayer(), await this.#newPlayer()];
    const position = { ...WILDERNESS, z: 40 };
    const killed = await worker.ok(
      { type: "item.grant", playerId, ...ITEM },
      { type: "player.kill", playerId, killerId, position },
    );
    const [stack] = (await worker.client.pile(position)).items;
    if (!killed || !("deathId" in killed) || !killed.deathId || !stack) throw new Finding("A death dropped nothing");
    await worker.ok({ type: "item.pickup", playerId: killerId, entityId: stack.entityId });
    await askForRestore(this.#services, "Sam", { deathId: killed.deathId, maxMinted: [ITEM], ...asking() });
  }

  /** From two holders, who have enough to lose their part twice. */
  async askForConfiscation(): Promise<void> {
    const [toPlayerId, ...holderIds] = [await this.#newPlayer(), await this.#newPlayer(), await this.#newPlayer()];
    await this.#worker.ok(
      ...holderIds.map((playerId) => ({ type: "item.grant" as const, playerId, ...ITEM, quantity: 2 })),
    );
    const takings = holderIds.map((playerId) => ({ playerId, items: [ITEM] }));
    await askForConfiscation(this.#services, "Sam", { takings, toPlayerId, ...asking() });
  }

  waiting(): ItemRequest[] {
    return listRequests(this.#services.staffDb, this.#services.worldId, "waiting", ALL);
  }

  async approve({ id }: ItemRequest, admin: string): Promise<void> {
    await approve(this.#services, admin, { id, reason: `${admin} agrees` });
  }

  /** For the player for whom it ran most often. */
  timesPaid({ ticket }: Pick<ItemRequest, "ticket">): number {
    return Math.max(0, ...this.#runsByPlayer(ticket));
  }

  #runsByPlayer(ticket: string | null): number[] {
    const query = `select count(*) from audit
      where ticket = ? and success = 1 and details ->> 'mainPlayerId' is null group by player_id`;
    return withWorldFile(this.#worker.dataDir, (file) => file.prepare(query).pluck().all(ticket).map(Number));
  }

  /** Approves all that waits and sends all that is under way. Each request must then have paid once. */
  async settle(admin: string): Promise<void> {
    for (const request of this.waiting()) await this.approve(request, admin);
    while (await sendNext(this.#services));
    for (const request of STATES.flatMap((state) =>
      listRequests(this.#services.staffDb, this.#services.worldId, state, ALL),
    )) {
      const times = this.timesPaid(request);
      const lapsed = times === 0 && request.state === "failed" && this.#wasOvertaken(request);
      const commands = request.deathId === null ? (request.sent?.takers?.length ?? 1) : 1;
      if ((times === 1 && this.#runsByPlayer(request.ticket).length === commands) || lapsed) continue;
      throw new Finding(`Request ${request.id}, which is ${request.state}, paid ${times} times`);
    }
  }

  /** Random play may have restored that death first, or parted every holder from what was to be taken. */
  #wasOvertaken({ deathId, asked }: ItemRequest): boolean {
    return deathId !== null || (asked.takers?.every(({ playerId }) => this.#everRanOut(playerId)) ?? false);
  }

  /** Of plain units, since a request for those never takes one that has an id. */
  #everRanOut(playerId: string): boolean {
    const entries = closingAfter(openWorldReader(this.#worker.dataDir), (db) =>
      readEntries(db, { playerId, itemIds: [ITEM.itemId] }),
    );
    let held = 0;
    for (const { fromId, toId, quantity } of entries.filter(({ instanceId }) => !instanceId)) {
      if (toId.includes(playerId)) held += quantity;
      if (fromId.includes(playerId)) held -= quantity;
      if (held === 0) return true;
    }
    return false;
  }

  close(): void {
    this.#services.staffDb.$client.close();
    this.#services.worldFile.close();
  }

  async #newPlayer(): Promise<string> {
    const playerId = randomUUID();
    await this.#worker.ok({ type: "player.join", playerId });
    return playerId;
  }
}

const asking = () => ({ commandId: randomUUID(), items: [ITEM], reason: "Lost to lag", ticket: randomUUID() });
