"use client";

import { ArrowUpRight, ChevronsUpDown } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { Badge } from "../ui/badge";
import { formatNumber } from "../ui/format";
import { Logo } from "../ui/icons";
import { useWorld } from "../ui/status";

export interface Sibling {
  name: string;
  url: string;
}

const ROW = "flex w-full items-center gap-2 rounded-md p-1.5 text-left";

/** Names this world, and leads to the consoles of the others. */
export function WorldSwitcher({ siblings }: { siblings: Sibling[] }) {
  const world = useWorld();
  // Every world may be given the same list, itself included.
  const others = siblings.filter(({ name }) => name !== world?.worldId);
  const identity = (
    <>
      <Logo />
      <span className="min-w-0 flex-1">
        <span className="flex items-center gap-1.5">
          <span className="wrap-anywhere font-semibold">{world?.worldId ?? "Sexton"}</span>
          {world?.demo && <Badge tone="warn">Demo</Badge>}
        </span>
        <span className="block text-muted text-xs tabular-nums">
          {world ? `tick ${formatNumber(world.tick)}` : "No world yet"}
        </span>
      </span>
    </>
  );
  if (others.length === 0) return <div className={ROW}>{identity}</div>;
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger className={`${ROW} hover:bg-hover`}>
        {identity}
        <span className="sr-only">Switch world</span>
        <ChevronsUpDown className="size-3.5 shrink-0 text-muted" />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content align="start" sideOffset={4} className="menu">
          <DropdownMenu.Label className="px-2 py-1 text-muted text-xs">Other worlds</DropdownMenu.Label>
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
