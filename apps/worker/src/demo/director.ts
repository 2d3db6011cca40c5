import type { Command } from "@sexton/protocol";
import type { Player, World } from "@sexton/sim";
import { Actor } from "./actor.ts";
import { gearUp } from "./banking.ts";
import { payQuestTwice } from "./double-reward.ts";
import { returnForItems } from "./looting.ts";
import { choosePastime } from "./pastimes.ts";
import { choosePeril, fightDuel } from "./perils.ts";
import type { Bot, Script, Stage } from "./stage.ts";
import { Thefts } from "./theft.ts";

const TICKS_PER_LIFE = 700; // 7 min
/** A handful of players die more often than that, or there would be nothing to watch. */
const MAX_TICKS_BETWEEN_DEATHS = 80;
/** Of this many players, one is kept dead and offline with a lock, for staff to practise on. */
const PLAYERS_PER_STRANDED = 20;
const MIN_PLAYERS_TO_STRAND = 4;

/** Decides what each player does next, and paces deaths so that there is always something to see. */
export class Director {
  readonly #stage: Stage;
  readonly #thefts: Thefts;
  readonly #deathsPerTick: number;
  readonly #wantedStranded: number;
  #deathsDue = 1;
  #stranded = 0;

  constructor(stage: Stage) {
    const count = stage.bots.length;
    this.#stage = stage;
    this.#thefts = new Thefts(stage);
    this.#deathsPerTick = Math.max(count / TICKS_PER_LIFE, 1 / MAX_TICKS_BETWEEN_DEATHS);
    this.#wantedStranded = count < MIN_PLAYERS_TO_STRAND ? 0 : Math.ceil(count / PLAYERS_PER_STRANDED);
  }

  playTick(world: World): Command[] {
    const stage = this.#stage;
    stage.beginTick(world);
    this.#deathsDue = Math.min(this.#deathsDue + this.#deathsPerTick, 1 + stage.bots.length / 20);
    this.#stranded = 0;
    for (const { playerId } of stage.bots) {
      const player = world.players.get(playerId);
      if (player && !player.online && this.#hasLockedItems(player)) this.#stranded++;
    }

    const commands: Command[] = [];
    commands.push(...payQuestTwice(stage));
    for (const bot of stage.bots) {
      if (stage.isClaimed(bot)) continue;
      const turn = this.#takeTurn(bot);
      // A move can't upset what another script means to do with this player later in the tick. Anything else might.
      if (turn.some(({ type }) => type !== "player.move")) stage.claim(bot);
      commands.push(...turn);
    }
    return commands;
  }

  #takeTurn(bot: Bot): Command[] {
    const stage = this.#stage;
    const { playerId, name } = bot;
    const { players, tick } = stage.world;
    if (stage.active(bot)) return this.#continueScript(bot);
    bot.script = undefined;
    const player = players.get(playerId);
    if (!player?.online)
      return bot.isTraveller || tick < bot.returnTick ? [] : [{ type: "player.join", playerId, name }];
    const opponent = players.get(player.duelOpponentId ?? "");
    return opponent ? fightDuel(stage, player, opponent) : this.#reactToDeath(bot, player);
  }

  #continueScript(bot: Bot): Command[] {
    bot.script ??= this.#live(new Actor(this.#stage, bot));
    const turn = bot.script.next();
    if (turn.done) bot.script = undefined;
    return turn.value ?? [];
  }

  /** Runs until a death, a duel or a logout cuts it short. */
  *#live(actor: Actor): Script {
    const { bot } = actor;
    const deathId = bot.seenDeathId;
    bot.seenDeathId = null;
    if (deathId !== null) yield* returnForItems(actor, deathId);
    if (Object.keys(actor.player.holdings.equipment).length < 3) yield* gearUp(actor);
    for (;;) {
      yield* this.#thefts.befall(actor);
      const doomed = this.#deathsDue >= 1;
      if (doomed) this.#deathsDue--;
      yield* doomed ? choosePeril(actor) : choosePastime(actor);
      yield [];
    }
  }

  #reactToDeath(bot: Bot, player: Player): Command[] {
    const { dice, world } = this.#stage;
    const { playerId } = bot;
    if (bot.seenDeathId === player.deathId) return [];
    bot.seenDeathId = player.deathId;
    bot.skulled = false;
    if (this.#stranded < this.#wantedStranded && this.#hasLockedItems(player)) {
      this.#stranded++;
      // Now and then long enough for the lock to go stale.
      bot.returnTick = world.tick + (dice.chance(0.2) ? dice.between(1000, 1200) : dice.between(150, 600));
    } else if (dice.chance(0.1)) bot.returnTick = world.tick + dice.between(5, 80);
    else return dice.chance(0.15) ? [{ type: "player.respawn", playerId }] : [];
    return [{ type: "player.leave", playerId }];
  }

  #hasLockedItems({ deathId }: Player): boolean {
    return deathId !== null && Boolean(this.#stage.world.deaths.get(deathId)?.lock?.held.length);
  }
}
