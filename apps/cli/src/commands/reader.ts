import { Command } from "commander";

export function readerCommand(): Command {
  return new Command("reader").description("Answer a console's questions about one world, over HTTP");
}
