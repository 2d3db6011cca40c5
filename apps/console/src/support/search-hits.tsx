// What each kind of search result says, and where it leads.
import type { DeathSummary, PlayerSummary } from "@sexton/reader";
import { totalValue } from "@sexton/sim";
import { Coins, Layers, type LucideIcon, Pickaxe, Skull, Tag, User, Users } from "lucide-react";
import type { ReactNode } from "react";
import type { Outputs } from "../ui/api";
import { formatNumber, formatTime, plural } from "../ui/format";
import { GravestoneIcon } from "../ui/icons";
import { formatTile, hrefOf } from "../ui/links";
import { Outcome } from "./fates";
import { StateBadges } from "./players";

type Found = Outputs["support"]["search"];

export interface Hit {
  key: string;
  href: string;
  /** Whose page `href` is, if not that of the page that is open. */
  worldId?: string;
  icon: LucideIcon;
  title: string;
  badges?: ReactNode;
  detail: string;
}

function recordHit(hit: Found["records"][number]): Omit<Hit, "key"> {
  switch (hit.kind) {
    case "death": {
      const detail = `${hit.player.name}, killed by ${hit.killedBy} · ${formatTime(hit.timeMs)}`;
      return { href: hrefOf("death", hit.deathId), icon: Skull, title: hit.deathId, detail };
    }
    case "gravestone": {
      const href = hit.standing ? hrefOf("gravestone", hit.gravestoneId) : hrefOf("death", hit.deathId);
      const detail = `${hit.player.name} · ${hit.standing ? "standing" : "gone, so this opens its death"}`;
      return { href, icon: GravestoneIcon, title: hit.gravestoneId, detail };
    }
    case "stack": {
      const href = hit.deathId === null ? hrefOf("pile", hit.tileKey) : hrefOf("death", hit.deathId);
      const detail = `${hit.name} · ${hit.lying ? "lying at" : "gone from"} ${formatTile(hit.tileKey)}`;
      return { href, icon: Layers, title: hit.entityId, detail };
    }
    case "unit":
      return { href: hrefOf("unit", hit.instanceId), icon: Tag, title: hit.instanceId, detail: `${hit.name}` };
    case "tile": {
      const title = `Tile ${formatTile(hit.tileKey)}`;
      return { href: hrefOf("pile", hit.tileKey), icon: Layers, title, detail: plural(hit.stacks, "stack") };
    }
    case "node": {
      const detail = `${hit.name} · ${hit.depleted ? "depleted" : "available"}`;
      return { href: hrefOf("node", hit.nodeId), icon: Pickaxe, title: hit.nodeId, detail };
    }
  }
}

function playerHit(player: PlayerSummary): Omit<Hit, "key"> {
  const { playerId, name, formerly, lastDeath } = player;
  const title = formerly === undefined ? name : `${name} (was ${formerly})`;
  const died = lastDeath ? `last died ${formatTime(lastDeath.timeMs)}` : "never died";
  const badges = <StateBadges {...player} />;
  return { href: hrefOf("player", playerId), icon: User, title, badges, detail: `${playerId} · ${died}` };
}

function restHit(shown: number, text: string, worldId: string): Omit<Hit, "key"> {
  const href = `/players?name=${encodeURIComponent(text.trim())}`;
  return { href, worldId, icon: Users, title: "See all who match", detail: `Only ${shown} are shown here` };
}

function itemHit({ id, name, value }: Found["items"][number]): Omit<Hit, "key"> {
  return { href: hrefOf("item", id), icon: Coins, title: name, detail: `${id} · worth ${formatNumber(value)}` };
}

function deathHit(death: DeathSummary): Omit<Hit, "key"> {
  const missing = death.missing.length > 0 ? `${formatNumber(totalValue(death.missing))} missing · ` : "";
  return {
    href: hrefOf("death", death.deathId),
    icon: Skull,
    title: `Killed by ${death.killedBy}`,
    badges: <Outcome death={death} />,
    detail: missing + formatTime(death.timeMs),
  };
}

const inTheirWorlds = <Row extends { worldId: string }>(rows: Row[], toHit: (row: Row) => Omit<Hit, "key">) =>
  rows.map((row) => ({ ...toHit(row), worldId: row.worldId }));

/** The groups that have any hits, the likeliest first. */
export function groupHits(
  { items, records, players, deaths, worldsWithMore }: Found,
  text: string,
): { heading: string; hits: Hit[] }[] {
  const rest = worldsWithMore.map((worldId) => restHit(players.length, text, worldId));
  const groups = [
    { heading: "Players", hits: [...inTheirWorlds(players, playerHit), ...rest] },
    { heading: `Latest deaths of ${players[0]?.name}`, hits: inTheirWorlds(deaths, deathHit) },
    { heading: "By id", hits: inTheirWorlds(records, recordHit) },
    { heading: "Items that match best", hits: inTheirWorlds(items, itemHit) },
  ];
  return groups
    .map(({ heading, hits }, group) => ({
      heading,
      hits: hits.map((hit, row) => ({ ...hit, key: `${group}.${row}` })),
    }))
    .filter(({ hits }) => hits.length > 0);
}
