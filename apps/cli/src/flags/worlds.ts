import { Option } from "commander";

export function worldsOption(): Option {
  return new Option("--worlds <file>", "the JSON file that lists the worlds").env("SEXTON_WORLDS");
}
