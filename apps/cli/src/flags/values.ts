// Parsers of flag values. Commander prints what they throw beside the flag's or the variable's name.
import { WORLD_ID, WORLD_ID_RULE } from "@sexton/fleet";
import { InvalidArgumentError } from "commander";

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^-?\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

export const portNumber = wholeNumber(0, 65_535);

export function worldId(text: string): string {
  if (WORLD_ID.test(text)) return text;
  throw new InvalidArgumentError(`It must be ${WORLD_ID_RULE}.`);
}

export function httpUrl(text: string): string {
  if (URL.canParse(text) && /^https?:$/.test(new URL(text).protocol)) return text;
  throw new InvalidArgumentError("It must be an address such as http://127.0.0.1:4600.");
}
