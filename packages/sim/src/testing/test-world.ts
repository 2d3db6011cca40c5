import type {
  AuditAction,
  AuditEntry,
  Command,
  CommandOf,
  DeathView,
  EventOf,
  EventType,
  FateKind,
  ItemStack,
  PlayerView,
  Position,
  RefusalCode,
  Success,
} from "@sexton/protocol";
import { countUnits } from "../ledger/parcels.ts";
import { Sandbox } from "../sandbox.ts";
import type { TickOutput } from "../step.ts";
import { stateOf } from "../world/state.ts";
import { type CatalogChanges, LOADOUT, type Tally, TOWN, tinyCatalog } from "./tiny-catalog.ts";

/** The fields that every staff command needs. */
export const STAFF = { actor: "tester", reason: "a test" } as const;

export function tally(...lists: (readonly ItemStack[])[]): Tally {
  return Object.fromEntries(lists.flat().map(({ itemId }, _, all) => [itemId, countUnits(all, itemId)]));
}

export function itemsOf(units: Tally): ItemStack[] {
  return Object.entries(units).map(([itemId, quantity]) => ({ itemId, quantity }));
}

type Grant = CommandOf<"item.grant">;

export function grant(playerId: string, itemId: string, quantity = 1, rest: Partial<Grant> = {}): Grant {
  return { type: "item.grant", playerId, itemId, quantity, ...rest };
}

export function exchange(...moves: CommandOf<"item.exchange">["moves"]): CommandOf<"item.exchange"> {
  return { type: "item.exchange", reason: "a test", moves };
}

function found<T>(value: T | null | undefined, what: string): T {
  if (value === undefined || value === null) throw new Error(`There is no ${what}`);
  return value;
}

/** A sandbox on the tiny catalog, whose shorthands throw where a test would otherwise have to check. */
export class TestWorld extends Sandbox {
  readonly #audit: AuditEntry[] = [];
  #playersMade = 0;

  constructor(changes: CatalogChanges = {}, seed = 1, worldId?: string) {
    super(tinyCatalog(changes), { seed, worldId });
  }

  /** The last tick that ran. */
  get now(): number {
    return this.world.tick;
  }

  override tick(commands: readonly Command[] = []): TickOutput {
    const output = super.tick(commands);
    this.#audit.push(...output.audit);
    return output;
  }

  advanceTo(tick: number): void {
    if (tick < this.now) throw new Error(`Tick ${tick} is past: it is ${this.now}`);
    this.advance(tick - this.now);
  }

  /** Restarts on the tiny catalog with these changes, in place of any earlier ones. */
  restartWith(changes: CatalogChanges): void {
    this.restart(tinyCatalog(changes));
  }

  /** Runs commands in one tick, all of which must succeed, and gives the last result. */
  ok<Last extends Command>(...commands: [...Command[], Last]): Success<Last["type"]> {
    const { results } = this.tick(commands);
    for (const [index, result] of results.entries()) {
      if (!result.ok) throw new Error(`${commands[index]?.type} was refused: ${result.code}: ${result.message}`);
    }
    // A tick answers each command with the result of that command's type.
    return results.at(-1) as Success<Last["type"]>;
  }

  /** Runs a command that must be refused and, in a tick with nothing due, change nothing. Gives the code. */
  refusal(command: Command): RefusalCode {
    const fingerprint = () => {
      const { counters, ...state } = stateOf(this.world);
      return JSON.stringify({ ...state, ...counters, tick: 0, event: 0 });
    };
    const before = fingerprint();
    const result = this.send(command);
    if (result.ok) throw new Error(`${command.type} succeeded`);
    if (fingerprint() !== before) throw new Error(`${command.type} was refused (${result.code}) but changed the world`);
    return result.code;
  }

  /** Brings a new player online, holding `units`, and gives their id. */
  join(units: Tally = {}, position: Position = TOWN): string {
    const playerId = `player-${++this.#playersMade}`;
    const grants = itemsOf(units).map((item) => ({ type: "item.grant", playerId, ...item }) as const);
    this.ok({ type: "player.join", playerId, position }, ...grants, { type: "player.move", playerId, position });
    return playerId;
  }

  /** Gives the death's id. */
  kill(playerId: string, rest: Omit<CommandOf<"player.kill">, "type" | "playerId"> = {}): string {
    return this.ok({ type: "player.kill", playerId, ...rest }).deathId;
  }

  /** A new player who has died in town with `units` and respawned, so that a gravestone stands. */
  bury(units: Tally = LOADOUT): { playerId: string; deathId: string; gravestoneId: string; expiresAtTick: number } {
    const playerId = this.join(units);
    const deathId = this.kill(playerId);
    this.ok({ type: "player.respawn", playerId });
    const { gravestoneId, expiresAtTick } = found(this.death(deathId).gravestone, `gravestone for ${deathId}`);
    return { playerId, deathId, gravestoneId, expiresAtTick };
  }

  override player(playerId: string): PlayerView {
    return found(super.player(playerId), `player ${playerId}`);
  }

  override death(deathId: string): DeathView {
    return found(super.death(deathId), `death ${deathId}`);
  }

  /** Everything that a player holds, wears or is owed. */
  owned(playerId: string): Tally {
    const { inventory, equipment, delivery, containers = {} } = this.player(playerId);
    return tally(inventory, Object.values(equipment), delivery, ...Object.values(containers));
  }

  /** Everything on the position's tile. */
  lying(position: Position): Tally {
    return tally(this.pile(position).items);
  }

  /** The id of the newest stack of an item on the position's tile. */
  stackOf(itemId: string, position: Position): string {
    const stack = this.pile(position).items.find((candidate) => candidate.itemId === itemId);
    return found(stack, `${itemId} on that tile`).entityId;
  }

  fates(deathId: string): Partial<Record<FateKind, Tally>> {
    const { fates } = this.death(deathId);
    return Object.fromEntries(fates.map(({ fate }) => [fate, tally(fates.filter((other) => other.fate === fate))]));
  }

  eventsOf<Type extends EventType>(type: Type): EventOf<Type>[] {
    return this.events.filter((event): event is EventOf<Type> => event.type === type);
  }

  auditOf(action: AuditAction): AuditEntry[] {
    return this.#audit.filter((entry) => entry.action === action);
  }
}
