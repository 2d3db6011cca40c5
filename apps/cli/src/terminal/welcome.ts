import type { RunningConsole } from "../console/index.ts";

/** Prints labelled lines, and then the way to sign in. */
export function printWelcome(
  heading: string,
  facts: Record<string, string>,
  { setupUrl }: RunningConsole,
  dataDir: string,
): void {
  const lines = Object.entries(facts).map(([label, value]) => `  ${label.padEnd(9)}${value}`);
  const wayIn = setupUrl
    ? `To sign in, create the first admin at this one-time link:\n  ${setupUrl}`
    : `Sign in with your email and password. If that is lost:\n  npx sexton staff reset-password EMAIL --data ${dataDir}`;
  console.log(["", heading, ...lines, "", wayIn, "", "Ctrl-C stops it."].join("\n"));
}
