// A game over three worlds. Each turn looks at one player in one world and acts on what it sees there, so a stale copy
// plays on as it would after a real restore.
import { createClient, type SextonClient } from "@sexton/client";
import type { Command, ItemData, PlayerView, Result } from "@sexton/protocol";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { GAME_TOKEN } from "../../harness/index.ts";
import type { Badge } from "../auditor/fleet-count.ts";
import { Finding, madeKey, Tally } from "../auditor/tally.ts";
import { mustMatch } from "../twin.ts";
import type { Site } from "./site.ts";

const numbered = (prefix: string, count: number) => Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
/** Each of these is one character. */
export const UNIQUE_IDS = numbered("solo", 12);
/** Each of these also joins worlds that haven't heard of it, which makes a namesake. */
export const SHARED_IDS = numbered("shared", 4);
export const PLAYER_IDS = [...UNIQUE_IDS, ...SHARED_IDS];

const GEAR = ["bronze_sword", "rune_platebody", "bronze_shield"];
const TRADED = [...GEAR, "coins"];
export const BADGE = "badge";

interface Turn {
  site: Site;
  player: PlayerView;
  playerId: string;
}

export class Game {
  /** All that the worlds said that they made, by `madeKey`. */
  readonly made = new Tally();
  readonly badges: string[] = [];
  /** The latest deaths, for staff to restore. */
  readonly deaths: { site: Site; deathId: string }[] = [];
  readonly #sites: Site[];
  readonly #clients: Map<Site, SextonClient>;
  readonly #dice: Dice;
  readonly #seen: Tally;
  /** By player, while they are busy: the end of their last turn. A game does one thing at a time for a player. */
  readonly #turns = new Map<string, Promise<unknown>>();
  #serial = 0;

  readonly #actions: [action: (turn: Turn) => Promise<unknown>, weight: number][] = [
    [(turn) => this.#hop(turn), 30],
    [(turn) => this.#hopHalfway(turn), 6],
    [(turn) => this.#gain(turn), 20],
    [(turn) => this.#trade(turn), 20],
    [(turn) => this.#die(turn), 8],
    [(turn) => this.#loot(turn), 10],
    [(turn) => this.#duel(turn), 3],
  ];

  constructor(sites: Site[], dice: Dice, seen: Tally) {
    this.#sites = sites;
    this.#clients = new Map(
      sites.map((site) => [site, createClient({ url: site.url, token: GAME_TOKEN, world: site.id })]),
    );
    this.#dice = dice;
    this.#seen = seen;
  }

  /** Everyone starts in one world, and a shared id in two. */
  async populate(): Promise<void> {
    const homes = [...PLAYER_IDS.entries(), ...SHARED_IDS.map((id) => [PLAYER_IDS.indexOf(id) + 1, id] as const)];
    await Promise.all(homes.map(([index, playerId]) => this.#create(this.#siteAt(index), playerId)));
  }

  playTurn(): Promise<void> {
    const [playerId = "", first] = [this.#dice.pick(PLAYER_IDS), this.#anySite()];
    return this.#inTurn(playerId, async () => {
      const player = await this.#clientOf(first).player(playerId);
      if (!player && SHARED_IDS.includes(playerId) && this.#dice.chance(0.3)) return this.#create(first, playerId);
      // Hopping again is safe, however long ago the hop was finished.
      if (player?.away && this.#dice.chance(0.2)) return this.#repeatHop(first, playerId, player.away.toWorld);
      const turn = player && !player.away ? { site: first, player, playerId } : await this.#find(playerId);
      if (turn) await this.#dice.weighted(this.#actions)?.(turn);
    });
  }

  /** Hops that player on, or finishes the hop that they are in. For getting in the way of staff. */
  hopNow(playerId: string): Promise<void> {
    return this.#inTurn(playerId, async () => {
      const turn = await this.#find(playerId);
      await (turn ? this.#hop(turn) : this.#finishHops(playerId));
    });
  }

  /** Leaves that player between two worlds, and gives the transfer. */
  strand(playerId: string): Promise<string | undefined> {
    return this.#inTurn(playerId, async () => {
      const turn = await this.#find(playerId);
      return turn && this.#hopHalfway(turn);
    });
  }

  /** Resolves once every turn that has begun is over. */
  async drain(): Promise<void> {
    await Promise.all(this.#turns.values());
  }

  /** A namesake who is online keeps the other out, which no mend overrides. */
  async logOutNamesakes(): Promise<void> {
    const leaves = SHARED_IDS.map((playerId): Command => ({ type: "player.leave", playerId }));
    await Promise.all(this.#sites.map((site) => this.send(site, ...leaves)));
  }

  /** In one request. Gives the last result. */
  async send(site: Site, ...commands: Command[]): Promise<Result | undefined> {
    const results = await Promise.all(commands.map((command) => this.#clientOf(site).send(command)));
    const broken = results.findIndex((result) => !result.ok && result.code === "internal_error");
    if (broken >= 0) throw new Finding(`${JSON.stringify(commands[broken])} hit a bug in ${site.id}`);
    return results.at(-1);
  }

  #inTurn<T>(playerId: string, act: () => Promise<T>): Promise<T> {
    const turn = Promise.resolve(this.#turns.get(playerId)).then(act);
    const end = () => void (this.#turns.get(playerId) === ended && this.#turns.delete(playerId));
    const ended = turn.then(end, end);
    this.#turns.set(playerId, ended);
    return turn;
  }

  async #create(site: Site, playerId: string): Promise<void> {
    const badge: Badge = { badge: `${playerId} of ${site.id} (${++this.#serial})` };
    if (!(await this.send(site, { type: "player.join", playerId }))?.ok) return;
    if (await this.#grant(site, playerId, { itemId: BADGE, container: "bank", data: { ...badge } }))
      this.badges.push(badge.badge);
    await this.#grant(site, playerId, { itemId: "coins", quantity: 1000 });
    await this.#grant(site, playerId, { itemId: "bronze_sword", data: { serial: ++this.#serial } });
  }

  async #grant(
    site: Site,
    playerId: string,
    { quantity = 1, ...item }: { itemId: string; quantity?: number; container?: string; data?: ItemData },
  ): Promise<boolean> {
    const result = await this.send(site, { type: "item.grant", playerId, quantity, ...item });
    if (result?.ok) this.made.add(madeKey(item), quantity);
    return result?.ok === true;
  }

  async #find(playerId: string): Promise<Turn | undefined> {
    const first = this.#dice.between(0, this.#sites.length - 1);
    for (const index of this.#sites.keys()) {
      const site = this.#siteAt(first + index);
      const player = await this.#clientOf(site).player(playerId);
      if (player && !player.away) return { site, player, playerId };
    }
    return undefined;
  }

  async #finishHops(playerId: string): Promise<void> {
    for (const site of this.#sites) {
      const away = (await this.#clientOf(site).player(playerId))?.away;
      if (away) await this.#repeatHop(site, playerId, away.toWorld);
    }
  }

  async #repeatHop(site: Site, playerId: string, toWorld: string): Promise<void> {
    const to = this.#sites.find(({ id }) => id === toWorld);
    if (!to) throw new Finding(`${site.id} says that ${playerId} is in ${toWorld}, which is no world`);
    await this.#clientOf(site).hop(playerId, { toWorld, to: this.#clientOf(to) });
    this.#seen.add("hops repeated", 1);
  }

  async #hop({ site, playerId }: Turn): Promise<void> {
    const to = this.#otherThan(site);
    const [from, destination] = [this.#clientOf(site), this.#clientOf(to)];
    const restoresBefore = site.restores + to.restores;
    await this.#logOut(site, playerId);
    const before = await from.player(playerId);
    const result = await from.hop(playerId, { toWorld: to.id, to: destination });
    this.#seen.add(result.ok ? "hops" : `hops refused as ${result.code}`, 1);
    if (!result.ok || SHARED_IDS.includes(playerId) || before?.away) return;

    const after = await destination.player(playerId);
    // A restore may undo the hop, and the mend that follows may retire what arrived.
    if (restoresBefore !== site.restores + to.restores || (after?.away && this.#sites.some((one) => one.restores)))
      return;
    mustMatch(`${playerId} changed on the way from ${site.id} to ${to.id}`, slotsOf(before), slotsOf(after));
    this.#seen.add("hops compared slot for slot", 1);
  }

  /** As when the game's server dies between the two commands. */
  async #hopHalfway({ site, playerId }: Turn): Promise<string | undefined> {
    await this.#logOut(site, playerId);
    const result = await this.send(site, { type: "player.transferOut", playerId, toWorld: this.#otherThan(site).id });
    if (!result || !("transfer" in result)) return undefined;
    this.#seen.add("hops left halfway", 1);
    return result.transfer;
  }

  #logOut(site: Site, playerId: string) {
    return this.send(
      site,
      { type: "duel.end", playerId },
      { type: "player.respawn", playerId },
      { type: "player.leave", playerId },
    );
  }

  async #gain({ site, playerId }: Turn): Promise<void> {
    const dice = this.#dice;
    const [itemId = "", container] = [dice.pick(GEAR), dice.chance(0.3) ? "bank" : undefined];
    await this.send(site, { type: "player.join", playerId });
    if (dice.chance(0.4))
      await this.#grant(site, playerId, { itemId: "coins", quantity: dice.between(1, 99), container });
    else await this.#grant(site, playerId, { itemId, container, data: { serial: ++this.#serial } });
    if (dice.chance(0.3)) await this.send(site, { type: "item.equip", playerId, itemId });
  }

  async #trade({ site, player, playerId }: Turn): Promise<void> {
    const entry = this.#dice.pick(player.inventory.filter(({ itemId }) => TRADED.includes(itemId)));
    if (!entry) return;
    const quantity = this.#dice.between(1, entry.quantity);
    await this.#withCompany(site, playerId, async (to) => {
      const moves = [{ from: playerId, fromSlot: entry.slot, to, itemId: entry.itemId, quantity }];
      if ((await this.send(site, { type: "item.exchange", moves, reason: "trade" }))?.ok) this.#seen.add("trades", 1);
    });
  }

  async #duel({ site, playerId }: Turn): Promise<void> {
    await this.#withCompany(site, playerId, async (other) => {
      if ((await this.send(site, { type: "duel.start", playerIds: [playerId, other] }))?.ok) this.#seen.add("duels", 1);
    });
  }

  /** Takes a turn of someone in that world who isn't busy. */
  async #withCompany(site: Site, playerId: string, act: (otherId: string) => Promise<void>): Promise<void> {
    await this.send(site, { type: "player.join", playerId });
    const { players } = await this.#clientOf(site).snapshot();
    const other = this.#dice.pick(players.filter((one) => one.online && !this.#turns.has(one.playerId)));
    if (other) await this.#inTurn(other.playerId, () => act(other.playerId));
  }

  /** In a safe area they get a gravestone, and in the wilderness a pile. They stay dead until their next turn. */
  async #die({ site, playerId }: Turn): Promise<void> {
    const dice = this.#dice;
    const position = { x: dice.between(-5000, 5000), y: 0, z: dice.between(-5000, 5000) };
    const zoneType = dice.chance(0.5) ? "SAFE_AREA" : "WILDERNESS";
    const kill = { type: "player.kill", playerId, position, zoneType, itemsKept: 1 } as const;
    const result = await this.send(site, { type: "player.join", playerId }, kill);
    if (!result || !("deathId" in result)) return;
    this.#seen.add("deaths", 1);
    if (this.deaths.push({ site, deathId: result.deathId }) > PLAYER_IDS.length) this.deaths.shift();
  }

  async #loot({ site, playerId }: Turn): Promise<void> {
    await this.send(site, { type: "player.join", playerId }, { type: "player.respawn", playerId });
    const { gravestones, groundItems } = await this.#clientOf(site).snapshot();
    const gravestoneId = gravestones.find((one) => one.playerId === playerId)?.gravestoneId;
    const entityId = this.#dice.pick(groundItems)?.entityId;
    if (gravestoneId) await this.send(site, { type: "gravestone.loot", playerId, gravestoneId });
    if (entityId) await this.send(site, { type: "item.pickup", playerId, entityId });
  }

  #clientOf(site: Site): SextonClient {
    return this.#clients.get(site) as SextonClient;
  }

  #siteAt(index: number): Site {
    return this.#sites[index % this.#sites.length] as Site;
  }

  #anySite(): Site {
    return this.#siteAt(this.#dice.between(0, this.#sites.length - 1));
  }

  #otherThan(site: Site): Site {
    return this.#siteAt(this.#sites.indexOf(site) + this.#dice.between(1, this.#sites.length - 1));
  }
}

/** The delivery is left out, since staff add to it at any time. */
const slotsOf = (player: PlayerView | undefined) =>
  player && { away: player.away, inventory: player.inventory, equipment: player.equipment, bank: player.containers };
