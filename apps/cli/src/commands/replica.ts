import { Command } from "commander";

export function replicaCommand(): Command {
  return new Command("replica").description("Keep a copy of a data folder in S3, and bring it back");
}
