import { mock } from "node:test";

/** Asks the console a question by its path, such as `support.death`, and gives the answer as a browser would get it. */
export async function ask(admin, path, input) {
  const [router, procedure] = path.split(".");
  // A search ends its page when its time is up, so a busy machine would get other pages.
  const clock = mock.method(performance, "now", () => 0);
  try {
    return JSON.parse(JSON.stringify(await admin[router][procedure](input)));
  } finally {
    clock.mock.restore();
  }
}

/** What the console says of each player and death, and of all that is live, with every page of each list. */
export async function askEverything(admin) {
  const asked = [];
  const record = async (path, input) => {
    const answer = await ask(admin, path, input);
    asked.push({ path, input, answer });
    const cursor = answer.nextCursor;
    const later = cursor ? await record(path, { ...input, cursor: String(cursor) }) : [];
    return [...(answer.rows ?? []), ...later];
  };
  for (const { playerId } of await record("support.players", {}))
    for (const path of ["player", "playerDeaths", "itemActions", "itemHistory"])
      await record(`support.${path}`, { playerId });
  for (const { deathId } of await record("support.deaths", {})) await record("support.death", { deathId });
  for (const path of ["locks", "gravestones", "piles", "nodes"]) await record(`live.${path}`, {});
  return asked;
}
