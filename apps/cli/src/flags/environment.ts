// The one place where the command line reads variables that are not a flag's. Secrets have no flags: `ps` shows those.
import { UserError } from "@sexton/protocol";
import type { WorkerSettings } from "@sexton/worker";

/** Commander takes a switch's variable as on if it is set at all, and an empty variable as a value. */
export function tidyEnvironment(env = process.env): void {
  for (const name of Object.keys(env)) if (name.startsWith("SEXTON_") && env[name] === "") delete env[name];
  const faults = env.SEXTON_ALLOW_FAULTS;
  if (faults === undefined || /^(1|true|yes|on)$/i.test(faults)) return;
  if (!/^(0|false|no|off)$/i.test(faults))
    throw new UserError(`SEXTON_ALLOW_FAULTS must be true or false, not ${JSON.stringify(faults)}.`);
  delete env.SEXTON_ALLOW_FAULTS;
}

export function secretsFromEnvironment(
  env = process.env,
): Pick<WorkerSettings, "redisUrl" | "gameToken" | "staffToken"> {
  const redisUrl = env.REDIS_URL || undefined;
  if (redisUrl !== undefined && !(URL.canParse(redisUrl) && /^rediss?:$/.test(new URL(redisUrl).protocol))) {
    throw new UserError(
      "REDIS_URL must look like redis://HOST:PORT or rediss://:PASSWORD@HOST:PORT, with the password percent-encoded.",
    );
  }
  return { redisUrl, gameToken: env.SEXTON_GAME_TOKEN, staffToken: env.SEXTON_STAFF_TOKEN };
}
