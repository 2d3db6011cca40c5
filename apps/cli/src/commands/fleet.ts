import { Command } from "commander";

export function fleetCommand(): Command {
  return new Command("fleet").description("Work on every world in a worlds file");
}
