import { z } from "zod";
import { ZONE_TYPES } from "../catalog/catalog.ts";
import type { CommandType } from "./schemas.ts";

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
] as const;
export type RefusalCode = (typeof REFUSAL_CODES)[number];

export const refusalSchema = z.object({ ok: z.literal(false), code: z.enum(REFUSAL_CODES), message: z.string() });

/** A command's answer when it changed nothing. */
export type Refusal = z.output<typeof refusalSchema>;

export function refuse(code: RefusalCode, message: string): Refusal {
  return { ok: false, code, message };
}

export function notFound(kind: string, id: string): Refusal {
  return refuse("not_found", `There is no ${kind} ${JSON.stringify(id)}`);
}

const success = <Shape extends z.ZodRawShape>(shape: Shape) => z.object({ ok: z.literal(true), ...shape });
const items = z.array(z.object({ itemId: z.string(), quantity: z.int() }));
const done = success({});
const withItems = success({ items });
const withEntityIds = success({ entityIds: z.array(z.string()) });

/** What each command answers when it succeeds. */
export const successSchemas = {
  "player.join": done,
  "player.leave": done,
  "world.disconnectAll": done,
  "player.move": done,
  "player.kill": success({ deathId: z.string(), zoneType: z.enum(ZONE_TYPES) }),
  "player.respawn": done,
  "item.grant": done,
  "item.exchange": done,
  "delivery.claim": withItems,
  "item.consume": done,
  "item.equip": done,
  "item.unequip": done,
  "item.drop": withEntityIds,
  "item.pickup": success({ quantity: z.int() }),
  "ground.spawn": withEntityIds,
  "gravestone.open": withItems,
  "gravestone.loot": withItems,
  "mob.kill": withItems,
  "resource.place": done,
  "resource.gather": success({ items, xp: z.number(), depleted: z.boolean() }),
  "duel.start": done,
  "duel.end": done,
  "staff.endDuel": done,
  "staff.forceRespawn": done,
  "staff.clearLock": withItems,
  "staff.extendGravestone": success({ expiresAtTick: z.int() }),
  "staff.respawnResource": done,
  "staff.restore": success({ moved: items, recreated: items, minted: items }),
  "staff.reclaim": withItems,
  "staff.compensate": done,
  "staff.testDeath": success({ playerId: z.string(), deathId: z.string() }),
} satisfies Record<CommandType, z.ZodType>;

export type Success<Type extends CommandType = CommandType> = z.output<(typeof successSchemas)[Type]>;
export type Result<Type extends CommandType = CommandType> = Success<Type> | Refusal;

export const OK = Object.freeze({ ok: true } as const);
