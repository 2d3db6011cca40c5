import { SextonError } from "@sexton/client";
import { type ManifestChanges, type ManifestsReload, UserError } from "@sexton/protocol";
import { COMMAND_LINE_ACTOR } from "@sexton/staff";
import { Command } from "commander";
import { addSharedFlags } from "../flags/shared.ts";
import { describeFailure, type StaffClientFlags, staffClient, workerUrlOption } from "../staff-client.ts";
import { counted, grouped } from "../terminal/text.ts";

const ITEMS_NAMED = 20;

export function reloadCommand(): Command {
  const command = new Command("reload")
    .description("Have a running worker read its manifests folder again, with nobody logged out")
    .addOption(workerUrlOption())
    .option("--reason <text>", "why, for the audit log")
    .option("--dry-run", "only say what would change")
    .option("--json", "print the worker's answer");
  return addSharedFlags(command, ["data", "world"]).action(
    async (flags: StaffClientFlags & { reason?: string; dryRun?: boolean; json?: boolean }) => {
      const request = { actor: COMMAND_LINE_ACTOR, reason: flags.reason, dryRun: flags.dryRun };
      const reload = await staffClient(flags, "A reload").reloadManifests(request).catch(explain);
      console.log(flags.json ? JSON.stringify(reload) : describeReload(reload));
    },
  );
}

function explain(error: unknown): never {
  if (!(error instanceof SextonError)) throw error;
  if (error.code === "invalid_manifests") throw new UserError(`${error.message}\nThe world keeps the old manifests.`);
  throw new UserError(`${describeFailure(error)}${error.mayHaveRun ? " It is safe to run this again." : ""}`);
}

function describeReload({ tick, changes, warnings }: ManifestsReload): string {
  const lines = describeChanges(changes);
  return [
    ...warnings.map((warning) => `warning: ${warning}`),
    ...(lines.length > 0 ? lines : ["Nothing differs."]),
    tick === null ? "This was a dry run." : `The world runs on these manifests from tick ${tick}.`,
  ].join("\n");
}

function describeChanges({ added, removed, repriced, redefined, rules, ...rest }: ManifestChanges): string[] {
  const items = <Item>(
    verb: string,
    { count, first }: { count: number; first: Item[] },
    name: (item: Item) => string,
  ) => {
    const more = count > ITEMS_NAMED ? ` and ${grouped(count - ITEMS_NAMED)} more` : "";
    return count === 0
      ? []
      : [`${verb} ${counted(count, "item")}: ${first.slice(0, ITEMS_NAMED).map(name).join(", ")}${more}`];
  };
  const id = ({ itemId }: { itemId: string }) => itemId;
  const tallies = {
    NPCs: rest.npcs,
    "Loot tables": rest.lootTables,
    Resources: rest.resources,
    Areas: rest.areas,
    Nodes: rest.nodes,
  };
  return [
    ...items("Added", added, id),
    ...items("Removed", removed, id),
    ...items("Repriced", repriced, ({ itemId, from, to }) => `${itemId} (${grouped(from)} to ${grouped(to)})`),
    ...items("Redefined", redefined, id),
    ...rules.map(({ rule, from, to }) => `Rule ${rule}: ${JSON.stringify(from)} to ${JSON.stringify(to)}`),
    ...Object.entries(tallies).flatMap(([kind, tally]) => {
      const parts = Object.entries(tally).flatMap(([how, count]) => (count > 0 ? [`${grouped(count)} ${how}`] : []));
      return parts.length > 0 ? [`${kind}: ${parts.join(", ")}`] : [];
    }),
  ];
}
