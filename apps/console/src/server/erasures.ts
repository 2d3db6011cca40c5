import { setTimeout as sleep } from "node:timers/promises";
import { applyErasures, knownErasures } from "@sexton/staff/personal";
import type { Services } from "./services";

const IDLE_MS = 5000;

/** Brings the staff file up to the world's erasures, however they were sent. Call it before showing any of that file. */
export async function followErasures({ reader, staffDb }: Pick<Services, "reader" | "staffDb">): Promise<void> {
  const afterId = knownErasures(staffDb).last?.id ?? 0;
  // Accounts must work before there is a world, and while it can't be read. The world's own pages say what is wrong.
  const added = await reader.personal.erasures({ afterId }).catch(() => []);
  applyErasures(staffDb, added);
}

/** So that notes are deleted even while nobody uses the console. */
export async function keepErasing(services: Services): Promise<never> {
  for (;;) {
    await followErasures(services).catch((error) => console.error("An erasure is held up:", error));
    await sleep(IDLE_MS, undefined, { ref: false });
  }
}
