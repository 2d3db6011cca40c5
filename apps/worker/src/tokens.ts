import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { UserError } from "@sexton/protocol";
import type { Caller } from "@sexton/sim";
import { dataFiles, explainingProblems, makeDataFolder, refuseUnfinishedRestore, renameDurably } from "@sexton/sqlite";
import { z } from "zod";
import type { WorkerSettings } from "./settings.ts";

const MIN_TOKEN_LENGTH = 16;
const VARIABLES = { game: "SEXTON_GAME_TOKEN", staff: "SEXTON_STAFF_TOKEN" };

/** The tokens that each kind of caller may present. The first is the one to hand out. */
export type Tokens = Record<Caller, [string, ...string[]]>;

type TokenSettings = Pick<WorkerSettings, "dataDir" | "gameToken" | "staffToken">;

export function resolveTokens(settings: TokenSettings): Tokens {
  const tokens = { game: tokensOf("game", settings), staff: tokensOf("staff", settings) };
  if (tokens.game.some((token) => tokens.staff.includes(token))) {
    throw new UserError(
      `${VARIABLES.game} and ${VARIABLES.staff} must differ, or every game server could act as staff.`,
    );
  }
  return tokens;
}

export function tokensOf(caller: Caller, settings: TokenSettings): Tokens[Caller] {
  const given = settings[`${caller}Token`] || storedTokens(settings.dataDir)[caller];
  const [first = "", ...rest] = given.split(",").map((token) => token.trim());
  if ([first, ...rest].some((token) => token.length < MIN_TOKEN_LENGTH || !/^[!-~]+$/.test(token))) {
    throw new UserError(
      `Each token in ${VARIABLES[caller]} must be ${MIN_TOKEN_LENGTH} or more ASCII characters, with no spaces.`,
    );
  }
  return [first, ...rest];
}

const tokensFileSchema = z.object({ game: z.string(), staff: z.string() });

function storedTokens(dataDir: string): z.output<typeof tokensFileSchema> {
  const file = dataFiles(dataDir).tokens;
  const text = explainingProblems(dataDir, () => {
    if (!existsSync(file)) {
      const generate = () => randomBytes(32).toString("base64url");
      refuseUnfinishedRestore(dataDir);
      makeDataFolder(dataDir);
      writeFileSync(`${file}.new`, `${JSON.stringify({ game: generate(), staff: generate() }, null, 2)}\n`, {
        mode: 0o600,
        flush: true,
      });
      renameDurably(`${file}.new`, file);
    }
    return readFileSync(file, "utf8");
  });
  try {
    return tokensFileSchema.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the file, tokens and all.
    throw new UserError(`${file} must be JSON with a "game" and a "staff" token. Delete it to have new ones made.`);
  }
}

/** Gives a function that says whose token this is, in time that doesn't depend on how nearly it matches. */
export function tokenChecker(tokens: Tokens): (presented: string) => Caller | undefined {
  const digest = (token: string) => createHash("sha256").update(token).digest();
  const known = (["game", "staff"] as const).flatMap((caller) =>
    tokens[caller].map((token) => ({ caller, digest: digest(token) })),
  );
  return (presented) => {
    const candidate = digest(presented);
    return known.filter((entry) => timingSafeEqual(entry.digest, candidate))[0]?.caller;
  };
}
