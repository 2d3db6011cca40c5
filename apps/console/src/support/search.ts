// One search over many worlds: each is asked once, and their hits are ranked together.
import { askWorlds, type FleetWorld } from "@sexton/fleet";
import { foldName } from "@sexton/protocol";
import type { Answers, PlayerSummary } from "@sexton/reader";

type Found = Answers["support"]["search"];

/** Someone is typing, so a world that takes longer is left out. */
const PATIENCE_MS = 1500;
const PLAYER_HITS = 8;
const ITEM_HITS = 5;
const RECENT_DEATHS = 3;

/** The order that each world gives its own: by id, then the names that start with the text, then the rest. */
function byMatch(text: string) {
  const folded = foldName(text);
  const rankOf = ({ playerId, name }: PlayerSummary) => {
    if (playerId === text || playerId === text.trim()) return "0";
    const foldedName = foldName(name);
    return `${foldedName.startsWith(folded) ? 1 : 2}${foldedName}`;
  };
  return <Player extends PlayerSummary>(players: Player[]) =>
    players
      .map((player) => ({ player, rank: rankOf(player) }))
      .sort((a, b) => Number(a.rank > b.rank) - Number(a.rank < b.rank))
      .map(({ player }) => player);
}

/** A character leaves a record in every world that it passes through, and only the one where it lives is a hit. */
function withoutLeftBehind<Player extends PlayerSummary>(players: Player[]): Player[] {
  const living = new Set(players.filter(({ awayTo }) => awayTo === undefined).map(({ playerId }) => playerId));
  return players.filter(({ playerId, awayTo }) => awayTo === undefined || !living.has(playerId));
}

/** Among equal hits, those of `nearest`, the world of the page, come first. */
export async function searchWorlds(worlds: readonly FleetWorld[], text: string, nearest?: string) {
  const inOrder = worlds.toSorted((a, b) => Number(b.id === nearest) - Number(a.id === nearest));
  const { answers, missing } = await askWorlds(inOrder, ({ reader }) => reader.support.search({ text }), {
    timeoutMs: PATIENCE_MS,
  });
  const all = <Hit>(pick: (found: Found) => Hit[]) =>
    answers.flatMap(({ worldId, answer }) => pick(answer).map((hit) => ({ ...hit, worldId })));

  const matching = withoutLeftBehind(all(({ players }) => players));
  const ranked = answers.length > 1 ? byMatch(text)(matching) : matching;
  const players = ranked.slice(0, PLAYER_HITS);
  const hidden = new Set(ranked.slice(PLAYER_HITS).map(({ worldId }) => worldId));
  const worldsWithMore = answers
    .filter(({ worldId, answer }) => answer.morePlayers || hidden.has(worldId))
    .map(({ worldId }) => worldId);
  return {
    players,
    morePlayers: worldsWithMore.length > 0,
    /** Their lists of players have the rest. */
    worldsWithMore,
    deaths: all(({ deaths }) => deaths)
      .filter(({ player }) => player.playerId === players[0]?.playerId)
      .sort((a, b) => b.timeMs - a.timeMs)
      .slice(0, RECENT_DEATHS),
    records: all(({ records }) => records),
    // Worlds mostly share their manifests, so an item is shown once.
    items: all(({ items }) => items)
      .filter((item, index, items) => items.findIndex(({ id }) => id === item.id) === index)
      .slice(0, ITEM_HITS),
    missing,
  };
}
