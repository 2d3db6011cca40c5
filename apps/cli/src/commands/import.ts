import { type SextonClient, SextonError } from "@sexton/client";
import { UserError } from "@sexton/protocol";
import { Command, Option } from "commander";
import { addSharedFlags } from "../flags/shared.ts";
import { wholeNumber } from "../flags/values.ts";
import { LinesFile } from "../import/lines.ts";
import { type PassOptions, runPass, Tally } from "../import/pass.ts";
import { describeFailure, type StaffClientFlags, staffClient, workerUrlOption } from "../staff-client.ts";
import { ProgressLine } from "../terminal/progress.ts";
import { counted, printable } from "../terminal/text.ts";

/** A check moves and stores nothing, so a tick has time for more of them. */
const CHECKS_PER_IMPORT = 3;

interface Flags extends StaffClientFlags {
  dryRun?: boolean;
  entriesPerTick: number;
}

const EXAMPLE = `
Each line is a player: {playerId, name?, position?, inventory?, equipment?, containers?}, as in
  {"playerId":"ada","inventory":[{"itemId":"shark","quantity":5}],"containers":{"bank":[{"itemId":"coins","quantity":900}]}}

The whole file is checked first, and if any line is bad nothing is imported. It is safe to run again.`;

export function importCommand(): Command {
  const command = new Command("import")
    .description("Move a game's accounts into a running world")
    .argument("<file>", "JSON Lines, with one player on each line")
    .option("--dry-run", "only check the file")
    .addOption(workerUrlOption())
    .addOption(
      new Option("--entries-per-tick <n>", "fewer leave more of each tick to the game")
        .argParser(wholeNumber(1, 100_000))
        .default(40_000),
    )
    .addHelpText("after", EXAMPLE);
  return addSharedFlags(command, ["data", "world"]).action(async (path: string, flags: Flags) => {
    const file = await LinesFile.open(path);
    await importFile(file, staffClient(flags, "An import"), flags).finally(() => file.close());
  });
}

async function importFile(file: LinesFile, client: SextonClient, { dryRun, entriesPerTick }: Flags): Promise<void> {
  const named = new Set<number>();
  const checked = await pass(file, { client, named, dryRun: true, entriesPerTick: entriesPerTick * CHECKS_PER_IMPORT });
  if (checked.bad > 0)
    throw new UserError(`${file.path} has ${counted(checked.bad, "bad line")}. Nothing was imported.`);
  if (checked.added + checked.skipped + checked.existing === 0) throw new UserError(`${file.path} has no players.`);

  const { added, skipped, existing, bad } =
    dryRun || checked.added === 0 ? checked : await pass(file, { client, named, dryRun: false, entriesPerTick });
  const before =
    skipped > 0 ? `, and ${dryRun ? "skip" : "skipped"} ${counted(skipped, "player")} imported before` : "";
  console.log(`${dryRun ? "Would import" : "Imported"} ${counted(added, "player")}${before}.`);
  if (existing + bad === 0) return;
  throw new UserError(
    `${counted(existing + bad, "player")}, named above, ${dryRun ? "would be" : "had to be"} left out with all that they own.`,
  );
}

async function pass(file: LinesFile, options: Omit<PassOptions, "onFault" | "onProgress">): Promise<Tally> {
  const { dryRun } = options;
  const tally = new Tally();
  const line = new ProgressLine();
  const doing = `${dryRun ? "Checking" : "Importing"} ${file.path}`;
  try {
    await runPass(file, tally, {
      ...options,
      onFault: (number, fault) => line.print(printable(`${file.path}:${number}: ${fault}`)),
      onProgress: (progress) => line.show(`${doing}: ${Math.floor(progress * 100)}%`),
    });
    return tally;
  } catch (error) {
    if (!(error instanceof SextonError || error instanceof UserError)) throw error;
    const cause = error instanceof SextonError ? describeFailure(error) : error.message;
    const outcome = dryRun
      ? "Nothing was imported."
      : `The import stopped after at least ${counted(tally.added, "player")}. Run it again to add the rest.`;
    throw new UserError(`${cause}\n${outcome}`);
  } finally {
    line.clear();
  }
}
