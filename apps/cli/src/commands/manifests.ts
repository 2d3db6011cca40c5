import { type LoadedManifests, loadManifests } from "@sexton/manifests/folder";
import { Command } from "commander";
import { reloadCommand } from "./manifests-reload.ts";

export function manifestsCommand(): Command {
  const manifests = new Command("manifests").description("Work with a game's manifests");
  manifests
    .command("check")
    .description("Load a manifests folder as the worker would, and list its errors and warnings")
    .argument("<dir>", "the folder that holds items.json or items/")
    .option("--json", "print the counts and warnings as JSON")
    .action((dir: string, options: { json?: boolean }) => {
      const loaded = loadManifests(dir);
      console.log(options.json ? JSON.stringify({ ...loaded.counts, warnings: loaded.warnings }) : summarise(loaded));
    });
  return manifests.addCommand(reloadCommand());
}

function summarise({ catalog, counts, warnings }: LoadedManifests): string {
  const some = (count: number, noun: string) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  const loaded = [
    some(counts.items, "item"),
    some(counts.npcs, "NPC"),
    some(counts.resources, "resource"),
    some(counts.areas, "area"),
    some(catalog.nodes.length, "placed node"),
  ];
  const verdict = warnings.length === 0 ? "no warnings" : some(warnings.length, "warning");
  return [...warnings.map((warning) => `warning: ${warning}`), `Loaded ${loaded.join(", ")}, with ${verdict}.`].join(
    "\n",
  );
}
