import { Option } from "commander";
import { portNumber } from "./values.ts";

export function consolePortOption(): Option {
  return new Option("--port <port>", "the console's port").env("SEXTON_PORT").argParser(portNumber).default(3000);
}
