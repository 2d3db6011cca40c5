// A world's `WorldReader` over HTTP.
import { unescape as percentDecode } from "node:querystring";
import { ERROR_STATUSES, type ErrorCode, HEADERS, MAX_BODY_BYTES, MAX_BODY_MIB } from "@sexton/protocol";
import { readerRouter, type WorldFile } from "@sexton/reader";
import { READER_PATH, VERSION, VERSION_HEADER } from "@sexton/reader/wire";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Logger } from "pino";

export interface ReaderParts {
  worldFile: WorldFile;
  /** Stands in for the world's id while there is no world to read it from. */
  expectedWorldId?: string;
  isStaffToken(presented: string): boolean;
  log: Logger;
}

export function createReaderApp({ worldFile, expectedWorldId, isStaffToken, log }: ReaderParts): Hono {
  const app = new Hono();
  app.use(async (c, next) => {
    await next();
    c.header(VERSION_HEADER, VERSION);
  });
  app.get("/healthz", (c) => c.json({ alive: true }));
  // A worker's route, so whoever asks has mixed up two addresses.
  app.all("/v1/*", () => refuse("wrong_world", "This is the address of a reader, not of a worker"));

  app.use(async (c, next) => {
    if (!isStaffToken(/^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "")) {
      const message = "Send the staff token as Authorization: Bearer TOKEN";
      return refuse("unauthorized", message, { "WWW-Authenticate": "Bearer" });
    }
    const header = c.req.header(HEADERS.world);
    const [ours, theirs] = [worldIdIn(worldFile) ?? expectedWorldId, header && percentDecode(header)];
    if (ours === undefined || theirs === undefined || ours === theirs) return next();
    const [reads, asked] = [ours, theirs.slice(0, 200)].map((id) => JSON.stringify(id));
    return refuse("wrong_world", `This reader reads the world ${reads}, not ${asked}`);
  });

  const onError = () => refuse("too_large", `A question can be at most ${MAX_BODY_MIB} MiB`);
  app.all(`${READER_PATH}/*`, bodyLimit({ maxSize: MAX_BODY_BYTES, onError }), (c) =>
    fetchRequestHandler({
      endpoint: READER_PATH,
      req: c.req.raw,
      router: readerRouter,
      createContext: () => ({ worldFile }),
      allowMethodOverride: true,
      allowBatching: false,
      onError({ error, path }) {
        if (error.code === "INTERNAL_SERVER_ERROR") log.error({ err: error.cause, path }, "A question failed");
      },
    }),
  );

  app.notFound((c) => refuse("not_found", `There is no route ${c.req.method} ${c.req.path.slice(0, 200)}`));
  return app.onError((err, c) => {
    log.error({ err, path: c.req.path }, "A request failed");
    return refuse("internal_error", "The request failed. The reader's log says why");
  });
}

/** A file that can't be read fails the question too, which then says why. */
function worldIdIn(worldFile: WorldFile): string | undefined {
  try {
    return worldFile.exists ? worldFile.read(({ meta }) => meta.worldId) : undefined;
  } catch {
    return undefined;
  }
}

function refuse(code: ErrorCode, message: string, headers?: Record<string, string>): Response {
  return Response.json({ code, message }, { status: ERROR_STATUSES[code], headers });
}
