// A world that has gone back in time forgets what it paid, while the staff file still says that it was delivered.
import type { Db } from "@sexton/sqlite";
import { type ItemRequest, listRequests } from "./requests.ts";

const PAGE_ROWS = 200;

/** The part of a `FleetWorld` that is asked. */
interface World {
  id: string;
  reader: { restores: { commandsRun(input: { playerIds: string[] }): Promise<string[]> } };
}

/** A confiscation or a reclaim has a command for each holder. */
function commandsOf(request: ItemRequest): { playerId: string; commandId?: string | null }[] {
  const ofHolders = request.sent?.takers?.filter(({ commandId }) => commandId !== undefined) ?? [];
  return ofHolders.length > 0 ? ofHolders : [request];
}

/** The delivered requests of which the world's audit log lacks a command, oldest first. None is ever sent again. */
export async function findForgottenRequests(db: Db, { id, reader }: World): Promise<ItemRequest[]> {
  const forgotten: ItemRequest[] = [];
  // Each page is read before the world is asked, so the world has committed all that the page calls delivered.
  const pageAfter = (last?: ItemRequest) => listRequests(db, id, "delivered", PAGE_ROWS, last?.id);
  for (let page = pageAfter(); page.length > 0; page = pageAfter(page.at(-1))) {
    const playerIds = [...new Set(page.flatMap(commandsOf).map(({ playerId }) => playerId))];
    const known = new Set(await reader.restores.commandsRun({ playerIds }));
    const isKnown = (request: ItemRequest) => commandsOf(request).every(({ commandId }) => known.has(commandId ?? ""));
    forgotten.push(...page.filter((request) => !isKnown(request)));
  }
  return forgotten;
}
