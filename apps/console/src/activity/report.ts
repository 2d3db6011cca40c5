// What staff gave and took in a period, added up from the worlds' audit rows.
import { setImmediate } from "node:timers/promises";
import type { FleetWorld } from "@sexton/fleet";
import type { Answers, WorldReader } from "@sexton/reader";
import { z } from "zod";
import { endOfSecond } from "../audit/read-log";
import { askScope, leavingOut, readPlayerNames, type Scope } from "../server/across-worlds";
import { type Figures, KINDS, type Kind } from "./kinds";

const CHUNK_ROWS = 250;
const PLAYERS_A_PAGE = 20;
const MOST_BARS = 100;
const [MINUTE_MS, HOUR_MS, DAY_MS] = [60_000, 3_600_000, 86_400_000];
const LATEST_DATE_MS = 8.64e15;

const timeMs = z.int().min(-LATEST_DATE_MS).max(LATEST_DATE_MS);
const rank = z
  .string()
  .regex(/^\d{1,9}$/, "is not a place in the list")
  .optional();

export const activityQuerySchema = z.object({
  from: timeMs,
  /** Now, unless it is given. */
  to: timeMs.optional(),
  recipientsAfter: rank,
  takenFromAfter: rank,
});

type Row = Answers["audit"]["search"][number];

/** In chunks, so that an incident's thousands of restores hold up no other request. */
async function* commandsOf(reader: WorldReader, kind: Kind, period: { fromMs: number; toMs: number }) {
  const search = { ...period, action: `staff.${kind}`, outcome: "succeeded", once: true, limit: CHUNK_ROWS } as const;
  let last: Row | undefined;
  do {
    const rows = await reader.audit.search({ ...search, before: last });
    yield* rows;
    last = rows[CHUNK_ROWS - 1];
    await setImmediate();
  } while (last);
}

/** What the report needs of each command. A world's are counted only once all have been read. */
async function readDeeds({ id: worldId, reader }: FleetWorld, period: { fromMs: number; toMs: number }) {
  const deeds = [];
  for (const kind of KINDS) {
    const takes = kind === "confiscate" || kind === "reclaim";
    for await (const { timeMs, actor, approvedBy, value, playerId, otherPlayer } of commandsOf(reader, kind, period)) {
      const players = takes ? { recipientId: otherPlayer?.playerId, loserId: playerId } : { recipientId: playerId };
      deeds.push({ worldId, kind, timeMs, actor, approvedBy, value, loserId: null, ...players });
    }
  }
  return deeds;
}

/** A long period takes what time it needs, but only of the worlds that answer a quick question first. */
async function readAllDeeds(scope: Scope, period: { fromMs: number; toMs: number }) {
  const { missing: silent } = await askScope(scope, ({ reader }) => reader.world.status());
  const read = await askScope(leavingOut(scope, silent), (world) => readDeeds(world, period), { timeoutMs: Infinity });
  return { deeds: read.answers.flatMap(({ answer }) => answer), missing: [...silent, ...read.missing] };
}

function noFigures(): Figures {
  const none = () => ({ count: 0, value: 0 });
  return { restore: none(), compensate: none(), confiscate: none(), reclaim: none() };
}

const valueIn = (figures: Figures) => KINDS.reduce((sum, kind) => sum + figures[kind].value, 0);

/** Figures for each of some subject, such as a member or a player. */
class Tally<Subject extends object> {
  readonly #lines = new Map<string, Subject & { figures: Figures }>();

  of(subject: Subject): Figures {
    const key = JSON.stringify(subject);
    const line = this.#lines.get(key) ?? { ...subject, figures: noFigures() };
    this.#lines.set(key, line);
    return line.figures;
  }

  highestFirst() {
    return [...this.#lines.values()].sort((a, b) => valueIn(b.figures) - valueIn(a.figures));
  }
}

function barLength(periodMs: number): number {
  const leastMs = periodMs / MOST_BARS;
  const steps = [MINUTE_MS, 15 * MINUTE_MS, HOUR_MS, 6 * HOUR_MS, DAY_MS];
  return steps.find((stepMs) => stepMs >= leastMs) ?? Math.ceil(leastMs / (7 * DAY_MS)) * 7 * DAY_MS;
}

type Deed = Awaited<ReturnType<typeof readDeeds>>[number];

/** A player's line covers every world, and leads to the one in which staff last dealt with them. */
async function pageOf(scope: Scope, tally: Tally<{ playerId: string }>, latest: Map<string, Deed>, after = "0") {
  const lines = tally.highestFirst();
  const end = Number(after) + PLAYERS_A_PAGE;
  const shown = lines
    .slice(Number(after), end)
    .map((line) => ({ ...line, worldId: latest.get(line.playerId)?.worldId ?? null }));
  const nameOf = await readPlayerNames(scope, shown);
  return {
    rows: shown.map((line) => ({ ...line, name: nameOf(line.worldId, line.playerId) })),
    nextCursor: end < lines.length ? String(end) : null,
    total: lines.length,
  };
}

export async function readActivity(scope: Scope, query: z.output<typeof activityQuerySchema>) {
  const period = { fromMs: query.from, toMs: endOfSecond(query.to ?? Date.now()) };
  const periodMs = Math.max(0, period.toMs + 1 - period.fromMs);
  const barMs = barLength(periodMs);
  const bars = Array.from({ length: Math.ceil(periodMs / barMs) }, noFigures);
  const totals = noFigures();
  const members = new Tally<{ actor: string }>();
  const approvals = new Tally<{ actor: string; approvedBy: string }>();
  const recipients = new Tally<{ playerId: string }>();
  const takenFrom = new Tally<{ playerId: string }>();

  const { deeds, missing } = await readAllDeeds(scope, period);
  const latest = new Map<string, Deed>();
  for (const deed of deeds) {
    const { kind, timeMs, actor, approvedBy, recipientId, loserId } = deed;
    const countedIn = [
      totals,
      bars[Math.floor((timeMs - period.fromMs) / barMs)],
      actor && members.of({ actor }),
      actor && approvedBy && approvals.of({ actor, approvedBy }),
      recipientId && recipients.of({ playerId: recipientId }),
      loserId && takenFrom.of({ playerId: loserId }),
    ];
    for (const figures of countedIn) {
      if (!figures) continue;
      figures[kind].count++;
      figures[kind].value += deed.value ?? 0;
    }
    for (const playerId of [recipientId, loserId])
      if (playerId && timeMs >= (latest.get(playerId)?.timeMs ?? timeMs)) latest.set(playerId, deed);
  }

  const answering = leavingOut(scope, missing);
  return {
    ...period,
    missing,
    totals,
    barMs,
    bars,
    members: members.highestFirst(),
    approvals: approvals.highestFirst(),
    recipients: await pageOf(answering, recipients, latest, query.recipientsAfter),
    takenFrom: await pageOf(answering, takenFrom, latest, query.takenFromAfter),
  };
}

export type Activity = Awaited<ReturnType<typeof readActivity>>;
