// What each kind of search result says, and where it leads.
import type { DeathSummary, PlayerSummary } from "@sexton/db/support";
import { Layers, type LucideIcon, Pickaxe, Skull, User } from "lucide-react";
import type { ReactNode } from "react";
import type { Outputs } from "../server/root";
import { formatNumber, formatTime, plural } from "../ui/format";
import { GravestoneIcon } from "../ui/icons";
import { totalValue } from "../ui/item";
import { hrefOf } from "../ui/links";
import { Outcome } from "./fates";
import { StateBadges } from "./players";
import { formatTile } from "./tiles";

type Found = Outputs["support"]["search"];

export interface Hit {
  key: string;
  href: string;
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
  const { playerId, name, lastDeath } = player;
  const died = lastDeath ? `last died ${formatTime(lastDeath.timeMs)}` : "never died";
  const badges = <StateBadges {...player} />;
  return { href: hrefOf("player", playerId), icon: User, title: name, badges, detail: `${playerId} · ${died}` };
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

/** The groups that have any hits, the likeliest first. */
export function groupHits({ records, players, deaths }: Found): { heading: string; hits: Hit[] }[] {
  const groups = [
    { heading: "Players", hits: players.map(playerHit) },
    { heading: `Latest deaths of ${players[0]?.name}`, hits: deaths.map(deathHit) },
    { heading: "By id", hits: records.map(recordHit) },
  ];
  return groups
    .map(({ heading, hits }, group) => ({
      heading,
      hits: hits.map((hit, row) => ({ ...hit, key: `${group}.${row}` })),
    }))
    .filter(({ hits }) => hits.length > 0);
}
