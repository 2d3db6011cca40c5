import { Command } from "commander";

export function keyCommand(): Command {
  return new Command("key").description("Add, list and revoke named keys");
}
