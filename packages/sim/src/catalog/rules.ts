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
    respawnPosition: z.object({ x: z.number(), y: z.number(), z: z.number() }).default({ x: 0, y: 10, z: 0 }),
    respawnTown: z.string().min(1).default("Central Haven"),
  })
  .refine((rules) => rules.itemsKeptOnDeath <= rules.inventorySlots, {
    path: ["itemsKeptOnDeath"],
    message: "must not be more than inventorySlots",
  });

export type Rules = z.output<typeof rulesSchema>;

export const DEFAULT_RULES: Rules = rulesSchema.parse({});
