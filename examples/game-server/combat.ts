// Hit points, targets and skulls are the game's. Sexton only hears what they mean for items.
import type { Mirror, Position, SextonClient } from "sexton/client";

const HIT_POINTS = 30;
const ARROW_DAMAGE = 4;
const SWORD_DAMAGE = 10;

interface Fighter {
  playerId: string;
  position: Position;
  hitPoints: number;
  /** For starting a fight with another player. */
  skulled: boolean;
  target?: Fighter;
}

export class Combat {
  readonly #sexton: SextonClient;
  readonly #world: Mirror;
  readonly #fighters = new Map<string, Fighter>();

  constructor(sexton: SextonClient, world: Mirror) {
    this.#sexton = sexton;
    this.#world = world;
  }

  place(playerId: string, position: Position): void {
    const fighter = this.#fighters.get(playerId);
    if (fighter) fighter.position = position;
    else this.#fighters.set(playerId, { playerId, position, hitPoints: HIT_POINTS, skulled: false });
  }

  remove(playerId: string): void {
    const gone = this.#fighters.get(playerId);
    this.#fighters.delete(playerId);
    if (gone) this.#endFightsOf(gone);
  }

  /** The target fights back. */
  attack(playerId: string, targetId: string): void {
    const [attacker, target] = [this.#fighters.get(playerId), this.#fighters.get(targetId)];
    if (!attacker || !target) return;
    attacker.skulled ||= target.target !== attacker;
    attacker.target = target;
    target.target ??= attacker;
  }

  /** Sends this tick's commands at once, and settles when the tick has ended and their results have been acted on. */
  async tick(): Promise<void> {
    const fighters = [...this.#fighters.values()];
    const deaths = fighters.filter(({ hitPoints }) => hitPoints <= 0).map((fighter) => this.#die(fighter));
    await Promise.all([...deaths, ...fighters.map((fighter) => this.#strike(fighter))]);
  }

  async #strike({ playerId, target }: Fighter): Promise<void> {
    if (!target) return;
    const { weapon, arrows } = this.#world.slots(playerId)?.equipment ?? {};
    if (!weapon?.itemId.endsWith("bow")) target.hitPoints -= SWORD_DAMAGE;
    else if (arrows) {
      // Straight from the quiver to the target's feet, so it needs no free slot.
      const arrow = { itemId: arrows.itemId, quantity: 1, container: "equipment", position: target.position };
      const shot = await this.#sexton.send({ type: "item.drop", playerId, ...arrow });
      if (shot.ok) target.hitPoints -= ARROW_DAMAGE;
    }
  }

  async #die(fighter: Fighter): Promise<void> {
    const { playerId, skulled, target } = fighter;
    const killerId = target?.playerId;
    this.#endFightsOf(fighter);
    Object.assign(fighter, { hitPoints: HIT_POINTS, skulled: false });
    await this.#sexton.send({ type: "player.kill", playerId, killerId, itemsKept: skulled ? 0 : 3 });
  }

  #endFightsOf(fighter: Fighter): void {
    fighter.target = undefined;
    for (const other of this.#fighters.values()) if (other.target === fighter) other.target = undefined;
  }
}
