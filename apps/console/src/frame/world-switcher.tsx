"use client";

import { ArrowUpRight, ChevronsUpDown } from "lucide-react";
import { usePathname } from "next/navigation";
import { DropdownMenu } from "radix-ui";
import { Badge } from "../ui/badge";
import { formatNumber, plural } from "../ui/format";
import { Logo } from "../ui/icons";
import { useFleet, useWorld } from "../ui/status";
import { kindOfPage, worldHref } from "../ui/world-paths";
import { useWorldId } from "../ui/worlds";
import { useHasWorld } from "./world-gate";
import { troubleOf, useWorldsHealth, WorldRow } from "./world-row";

export interface Sibling {
  name: string;
  url: string;
}

const ROW = "flex w-full items-center gap-2 rounded-md p-1.5 text-left";
const LABEL = "px-2 py-1 text-muted text-xs";

function Identity() {
  const [world, worldId, hasWorld, { hasWorldsFile, worldIds }] = [useWorld(), useWorldId(), useHasWorld(), useFleet()];
  const tick = world && `tick ${formatNumber(world.tick)}`;
  let [name, note] = [world?.worldId ?? "Sexton", tick ?? "No world yet"];
  if (hasWorldsFile) {
    [name, note] =
      hasWorld && worldId ? [worldId, tick ?? "Can't be read"] : ["All worlds", plural(worldIds.length, "world")];
  }
  return (
    <>
      <Logo />
      <span className="min-w-0 flex-1">
        <span className="flex items-center gap-1.5">
          <span className="wrap-anywhere font-semibold">{name}</span>
          {world?.demo && <Badge tone="warn">Demo</Badge>}
        </span>
        <span className="block text-muted text-xs tabular-nums">{note}</span>
      </span>
    </>
  );
}

/** Names the page's world, and leads to the same kind of page in the others, and to other consoles. */
export function WorldSwitcher({ siblings }: { siblings: Sibling[] }) {
  const [current, { hasWorldsFile, worldIds }, health, path] = [
    useWorldId(),
    useFleet(),
    useWorldsHealth(),
    usePathname(),
  ];
  const worlds = hasWorldsFile ? health : [];
  const unwell = worlds.filter(troubleOf).length;
  // Every console may be given the same list, itself included.
  const others = siblings.filter(({ name }) => !worldIds.includes(name));
  if (worlds.length + others.length === 0) {
    return (
      <div className={ROW}>
        <Identity />
      </div>
    );
  }
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger className={`${ROW} hover:bg-hover`}>
        <Identity />
        {unwell > 0 && (
          <Badge tone="bad">
            {unwell}
            <span className="sr-only"> in trouble</span>
          </Badge>
        )}
        <span className="sr-only">Switch world</span>
        <ChevronsUpDown className="size-3.5 shrink-0 text-muted" />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="start"
          sideOffset={4}
          className="menu max-h-(--radix-dropdown-menu-content-available-height) max-w-[calc(100vw-1.25rem)] overflow-y-auto"
        >
          {worlds.length > 0 && <DropdownMenu.Label className={`${LABEL} w-64`}>Worlds</DropdownMenu.Label>}
          {worlds.map((world) => (
            <DropdownMenu.Item key={world.worldId} textValue={world.worldId} asChild>
              <WorldRow
                world={world}
                href={worldHref(world.worldId, kindOfPage(path))}
                aria-current={world.worldId === current || undefined}
              />
            </DropdownMenu.Item>
          ))}
          {others.length > 0 && <DropdownMenu.Label className={LABEL}>Other worlds</DropdownMenu.Label>}
          {others.map(({ name, url }) => (
            <DropdownMenu.Item key={url} asChild>
              <a href={url} className="menu-item justify-between">
                {name}
                <ArrowUpRight className="size-3.5 text-muted" />
              </a>
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
