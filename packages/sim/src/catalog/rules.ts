import { BUILT_IN_CONTAINERS, idSchema, MAX_CONTAINER_SLOTS, MAX_CONTAINERS } from "@sexton/protocol";
import { z } from "zod";

export const TICK_MS = 600;

export function msToTicks(durationMs: number): number {
  return Math.ceil(durationMs / TICK_MS);
}

const ticks = (least: number) =>
  z
    .int()
    .min(least)
    .max(2 ** 31 - 1);

/** How far from the origin a world can reach. */
export const DEFAULT_WORLD_BOUNDS = 10_000;

export const containerNameRule = z
  .string()
  .regex(/^[a-z][\w-]{0,63}$/i, "must be a letter, then up to 63 letters, digits, _ or -")
  .refine(
    (name) => !BUILT_IN_CONTAINERS.some((taken) => taken === name),
    "is the name of a place that every player has",
  );

export const containerSchema = z
  .strictObject({
    slots: z.int().min(1).max(MAX_CONTAINER_SLOTS),
    /** Any item takes one slot, as in a bank. */
    stackAll: z.boolean().default(false),
    onDeath: z.enum(["keep", "drop"]).default("keep"),
  })
  .refine(({ stackAll, onDeath }) => !stackAll || onDeath === "keep", "can't both stack everything and drop on death");
export type ContainerRules = z.output<typeof containerSchema>;

/** What a game's `rules.json` may override, with the defaults. */
export const rulesSchema = z
  .object({
    itemsKeptOnDeath: z.int().min(0).default(3),
    deathAnimationTicks: ticks(0).default(5), // 3 s
    deathCooldownTicks: ticks(0).default(1),
    reconnectRespawnDelayTicks: ticks(0).default(2),
    staleLockTicks: ticks(1).default(1000), // 10 min
    gravestoneTicks: ticks(1).default(500), // 5 min
    gravestoneWarningTicks: ticks(0).default(100), // 1 min
    groundDespawnTicks: ticks(1).default(200), // 2 min
    untradeableDespawnTicks: ticks(1).default(300), // 3 min
    lootProtectionTicks: ticks(0).default(100), // 1 min
    maxPileSize: z.int().min(1).default(128),
    maxGroundItems: z.int().min(1).default(65_536),
    inventorySlots: z.int().min(1).max(1000).default(28),
    respawnPosition: z
      .object({ x: z.number(), y: z.number(), z: z.number(), layer: idSchema.optional() })
      .default({ x: 0, y: 10, z: 0 }),
    respawnTown: z.string().min(1).default("Central Haven"),
    worldBounds: z.int().min(1).max(1_000_000_000).default(DEFAULT_WORLD_BOUNDS),
    bindUntradeables: z.boolean().default(false),
    gravestonePausesOffline: z.boolean().default(false),
    containers: z
      .record(containerNameRule, containerSchema)
      .refine((all) => Object.keys(all).length <= MAX_CONTAINERS, `must have at most ${MAX_CONTAINERS} entries`)
      .default({}),
  })
  .refine((rules) => rules.itemsKeptOnDeath <= rules.inventorySlots, {
    path: ["itemsKeptOnDeath"],
    message: "must not be more than inventorySlots",
  });

export type Rules = z.output<typeof rulesSchema>;

export const DEFAULT_RULES: Rules = rulesSchema.parse({});
