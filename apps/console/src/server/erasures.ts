import { applyErasures, knownErasures } from "@sexton/staff/personal";
import type { Services } from "./services";

/** Brings the staff file up to the world's erasures, however they were sent. Call it before showing any of that file. */
export async function followErasures({ reader, staffDb }: Pick<Services, "reader" | "staffDb">): Promise<void> {
  const afterId = knownErasures(staffDb).last?.id ?? 0;
  // Accounts must work before there is a world, and while it can't be read. The world's own pages say what is wrong.
  const added = await reader.personal.erasures({ afterId }).catch(() => []);
  applyErasures(staffDb, added);
}
