import type { RunningConsole } from "../console/index.ts";

/** Prints labelled lines, and then the way to sign in. */
export function printWelcome(
  heading: string,
  facts: Record<string, string>,
  { setupUrl, hasSingleSignOn }: RunningConsole,
  dataDir: string,
): void {
  const lines = Object.entries(facts).map(([label, value]) => `  ${label.padEnd(9)}${value}`);
  const usualWay = hasSingleSignOn
    ? `Sign in through your provider. If that fails:\n  npx sexton staff sign-in-link EMAIL --data ${dataDir}`
    : `Sign in with your email and password. If that is lost:\n  npx sexton staff reset-password EMAIL --data ${dataDir}`;
  const wayIn = setupUrl ? `To sign in, create the first admin at this one-time link:\n  ${setupUrl}` : usualWay;
  console.log(["", heading, ...lines, "", wayIn, "", "Ctrl-C stops it."].join("\n"));
}
