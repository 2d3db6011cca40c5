import { z } from "zod";
import type { CommandType } from "./commands.ts";
import { ZONE_TYPES } from "./positions.ts";
import { itemsViewSchema } from "./views.ts";

export const REFUSAL_CODES = [
  "invalid_command",
  "not_found",
  "player_dead",
  "player_offline",
  "forbidden",
  "id_conflict",
  "death_cooldown",
  "player_alive",
  "in_duel",
  "inventory_full",
  "not_held",
  "not_equippable",
  "ground_full",
  "protected",
  "not_owner",
  "already_exists",
  "depleted",
  "level_too_low",
  "nothing_to_restore",
  "preview_changed",
  "internal_error",
  "untradeable",
  "player_online",
  "player_away",
  "player_present",
  "wrong_world",
  "too_large",
  "world_restored",
] as const;
export type RefusalCode = (typeof REFUSAL_CODES)[number];

export const refusalSchema = z.object({
  ok: z.literal(false),
  code: z.enum(REFUSAL_CODES),
  message: z.string(),
  arrived: z.literal(true).optional().describe("On a transfer's `already_exists`: this very transfer came in before"),
});

/** A command's answer when it changed nothing. */
export type Refusal = z.output<typeof refusalSchema>;

export function refuse(code: RefusalCode, message: string): Refusal {
  return { ok: false, code, message };
}

export function notFound(kind: string, id: string): Refusal {
  return refuse("not_found", `There is no ${kind} ${JSON.stringify(id)}`);
}

const success = <Shape extends z.ZodRawShape>(shape: Shape) => z.object({ ok: z.literal(true), ...shape });
const items = itemsViewSchema;
const done = success({});
const withItems = success({ items });
const withEntityIds = success({ entityIds: z.array(z.string()) });
const withArrival = success({ playerId: z.string(), hop: z.int() });
const withParcelsItems = success({ playerId: z.string(), items });

/** What each command answers when it succeeds. */
export const successSchemas = {
  "player.join": done,
  "player.rename": done,
  "player.leave": done,
  "world.disconnectAll": done,
  "player.move": done,
  "player.kill": success({ deathId: z.string(), zoneType: z.enum(ZONE_TYPES) }),
  "player.respawn": done,
  /** `skipped` is true for a player who was imported before. */
  "player.import": success({ skipped: z.boolean() }),
  "player.transferOut": success({ transfer: z.string() }),
  "player.transferIn": withArrival,
  "item.grant": done,
  "item.exchange": done,
  "delivery.claim": withItems,
  "item.consume": done,
  "item.equip": done,
  "item.unequip": done,
  "item.arrange": done,
  "item.update": done,
  "item.drop": withEntityIds,
  "item.pickup": success({ quantity: z.int() }),
  "ground.spawn": withEntityIds,
  "ground.remove": done,
  "gravestone.open": withItems,
  "gravestone.loot": withItems,
  "mob.kill": withItems,
  "resource.place": done,
  "resource.remove": done,
  "resource.gather": success({ items, xp: z.number(), depleted: z.boolean() }),
  "duel.start": done,
  "duel.end": done,
  "staff.endDuel": done,
  "staff.forceRespawn": done,
  "staff.clearLock": withItems,
  "staff.extendGravestone": success({ expiresAtTick: z.int() }),
  "staff.respawnResource": done,
  "staff.restore": success({
    moved: items,
    recreated: items,
    minted: items,
    /** With `fromTaker`: the part of `moved` that comes from each of them. */
    takers: z.array(z.object({ playerId: z.string(), items })).optional(),
    /** What `staff.reclaim` undoes it by. A dry run has none. */
    restoreId: z.string().optional(),
  }),
  "staff.reclaim": withItems,
  "staff.confiscate": withItems,
  "staff.erasePlayer": done,
  "staff.compensate": done,
  "staff.testDeath": success({ playerId: z.string(), deathId: z.string() }),
  "staff.finishHop": withArrival,
  "staff.retireCopy": withItems,
  "staff.learnHop": done,
  "staff.reviveCopy": withItems,
  "staff.voidHop": done,
  "staff.takeBackHop": withArrival,
  "staff.sendParcel": success({ parcel: z.string(), items }),
  "staff.receiveParcel": withParcelsItems,
  "staff.learnParcel": withParcelsItems,
  "staff.liftFence": done,
} satisfies Record<CommandType, z.ZodType>;

export type Success<Type extends CommandType = CommandType> = z.output<(typeof successSchemas)[Type]>;
export type Result<Type extends CommandType = CommandType> = Success<Type> | Refusal;

/** `describe` makes a copy, so commands that share one shape of result each have a schema of their own. */
export const successesByType: { type: string; schema: z.ZodType<Success> }[] = Object.entries(successSchemas).map(
  ([type, schema]) => ({ type, schema: schema.describe(`What \`${type}\` answers when it succeeds`) }),
);

export const resultSchema: z.ZodType<Result> = z.union([...successesByType.map(({ schema }) => schema), refusalSchema]);

export const OK = Object.freeze({ ok: true } as const);

export function isRefusal(value: object): value is Refusal {
  return "ok" in value && value.ok === false;
}
