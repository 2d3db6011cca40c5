import { allWorlds } from "./all-worlds.ts";
import { itemsAndPersistence } from "./items-and-persistence.ts";
import { tickHealth } from "./tick-health.ts";

/** The contents of grafana/dashboards, by file name. */
export function dashboardFiles(): Record<string, string> {
  const files = [allWorlds, itemsAndPersistence, tickHealth].map((builder) => {
    const dashboard = builder.build();
    // Grafana's links to a single panel need an id that is the same at every load.
    const panels = dashboard.panels?.map((panel, index) => ({ ...panel, id: index + 1 }));
    // The SDK tucks every link into a menu, and has no way to say otherwise.
    const links = dashboard.links?.map((link) => ({ ...link, placement: undefined }));
    return [`${dashboard.uid}.json`, `${JSON.stringify({ ...dashboard, panels, links }, null, 2)}\n`];
  });
  return Object.fromEntries(files);
}
