// Which world an address is about. Every page and download is served both bare and under `/w/<id>`.

/** Pages about no one world. */
const FLEET_PAGES = ["/worlds", "/fleet-check", "/approvals", "/staff", "/account", "/keys", "/webhooks"];
/** About one world under its prefix, and about them all without. */
const EITHER_PAGES = ["/audit", "/activity"];

const pathOf = (href: string) => href.replace(/[?#].*/s, "");

/** `/w/north/deaths?page=2` is `/deaths?page=2` of `north`. No valid id needs percent-encoding, so none is undone. */
export function splitWorld(href: string): { worldId: string | undefined; rest: string } {
  // Next matches the prefix in either letter case.
  const [, worldId, rest = ""] = /^\/w\/([^/?#]+)\/?(.*)$/is.exec(href) ?? [];
  return { worldId, rest: worldId === undefined ? href : `/${rest}` };
}

/** Whether the page at this bare address can only be shown for one world. */
export const needsWorld = (href: string) => ![...FLEET_PAGES, ...EITHER_PAGES].includes(pathOf(href));

/** Puts a bare address in a world. One that names its world already, or a fleet's page, stays as it is. */
export function worldHref(worldId: string | undefined, href: string): string {
  const path = pathOf(href);
  const isBare = path.startsWith("/") && splitWorld(href).worldId === undefined;
  if (worldId === undefined || !isBare || FLEET_PAGES.includes(path)) return href;
  return `/w/${encodeURIComponent(worldId)}${path === "/" ? href.slice(1) : href}`;
}

/** The list that stands for a record's page in another world, where its number means something else. */
const LISTS: Record<string, string> = { items: "/economy", units: "/ledger" };

/** The same kind of page, with no record and no filter, to show in another world. */
export function kindOfPage(path: string): string {
  const [, section = ""] = splitWorld(path).rest.split("/");
  const list = LISTS[section] ?? `/${section}`;
  return FLEET_PAGES.includes(list) ? "/" : list;
}
