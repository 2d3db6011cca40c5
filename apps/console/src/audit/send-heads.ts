import { readStaffHeads } from "@sexton/staff";
import {
  type EventData,
  forgetCursor,
  hasListeners,
  listEndpoints,
  queueWebhook,
  readCursor,
  saveCursor,
  tellOnce,
} from "@sexton/staff/webhooks";
import { NO_WORLD, type Services } from "../server/services";

/** A busy world's chain moves every tick, and people read the channel. */
export const HEAD_INTERVAL_MS = 15 * 60_000;

const type = "audit.head";
/** The staff file's cursor, under a name that no world can have. */
const STAFF_FILE = "(staff)";

type ShownHead = Pick<EventData[typeof type], "row" | "hash"> & { kind: "world" | "staff"; text: string };

/** Queues the heads that have moved. The staff file's come first, so that a world that is down doesn't hold them up. */
export async function sendHeads({ staffDb, worldId, reader }: Services): Promise<void> {
  await sendIfDue(staffDb, null, async () => readStaffHeads(staffDb));
  if (worldId === NO_WORLD) return;
  await sendIfDue(staffDb, worldId, async () => {
    const head = await reader.audit.head();
    return head ? [head] : [];
  });
}

async function sendIfDue(db: Services["staffDb"], worldId: string | null, read: () => Promise<ShownHead[]>) {
  const watch = { worldId: worldId ?? STAFF_FILE, type } as const;
  if (!hasListeners(db, type, worldId)) return forgetCursor(db, watch);
  // Either way, since the clock may have been set back.
  if (Math.abs(Date.now() - (readCursor(db, watch) ?? 0)) < HEAD_INTERVAL_MS) return;

  const heads = await read();
  // A new listener needs the heads that haven't moved too.
  const listeners = listEndpoints(db).flatMap(({ id, events, worlds }) => (events.includes(type) ? [id, worlds] : []));
  for (const { kind, text, row, hash } of heads) {
    tellOnce(db, watch, [text, listeners], () => {
      queueWebhook(db, { type, worldId, data: { chain: kind, head: text, row, hash } });
      saveCursor(db, watch, Date.now());
    });
  }
}
