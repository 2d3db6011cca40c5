"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { Page } from "../ui/page";
import { useFleet, useMember } from "../ui/status";
import { kindOfPage, needsWorld, splitWorld, worldHref } from "../ui/world-paths";
import { useWorldId } from "../ui/worlds";
import { useWorldsHealth, WorldRow } from "./world-row";

/** Whether the page is about a world that the member may see. */
export function useHasWorld(): boolean {
  const [worldId, { hasWorldsFile, worldIds }] = [useWorldId(), useFleet()];
  return worldId === undefined ? !hasWorldsFile && worldIds.length > 0 : worldIds.includes(worldId);
}

/** Shows a world's page only once it is certain which world is meant, since each numbers its own records. */
export function WorldGate({ children }: { children: ReactNode }) {
  const [worldId, hasWorld, { hasSeveral, worldIds }, member] = [useWorldId(), useHasWorld(), useFleet(), useMember()];
  const path = usePathname();
  const query = useSearchParams().toString();
  const address = splitWorld(path).rest + (query && `?${query}`);

  if (splitWorld(path).worldId !== worldId) return <Load />;
  if (hasWorld || (worldId === undefined && !needsWorld(path))) return children;
  if (worldId !== undefined || worldIds.length === 0) {
    const description = member.worlds
      ? `Your role is limited to ${member.worlds.join(", ")}. An admin can change that on the Staff page.`
      : `This console has no world named ${worldId}. The address may be mistyped, or the world may have been removed.`;
    const title = member.worlds && !member.worlds.includes(worldId ?? "") ? "Not one of your worlds" : "No such world";
    return <Choice title={title} description={description} address={kindOfPage(path)} />;
  }
  if (!hasSeveral) return <Load href={worldHref(worldIds[0], address)} />;
  if (path === "/") return <Load href="/worlds" />;
  const description = "This address names no world, and the same id can mean something else in each.";
  return <Choice title="Which world?" description={description} address={address} />;
}

/** A document keeps to the world that it was loaded for, so another world takes a new one. */
function Load({ href }: { href?: string }) {
  useEffect(() => (href ? location.replace(href) : location.reload()), [href]);
  return null;
}

function Choice({ title, description, address }: { title: string; description: string; address: string }) {
  const worlds = useWorldsHealth();
  return (
    <Page title={title} description={description}>
      {worlds.length > 0 && (
        <ul aria-label="Worlds" className="card max-w-md p-1">
          {worlds.map((world) => (
            <li key={world.worldId}>
              <WorldRow world={world} href={worldHref(world.worldId, address)} />
            </li>
          ))}
        </ul>
      )}
    </Page>
  );
}
