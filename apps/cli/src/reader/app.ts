// A world's `WorldReader` over HTTP.
import type { IncomingMessage } from "node:http";
import { unescape as percentDecode } from "node:querystring";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { ERROR_STATUSES, type ErrorCode, HEADERS, MAX_BODY_BYTES, MAX_BODY_MIB } from "@sexton/protocol";
import { readerRouter, type WorldFile } from "@sexton/reader";
import { READER_PATH, VERSION, VERSION_HEADER } from "@sexton/reader/wire";
import { callTRPCProcedure, getTRPCErrorFromUnknown, getTRPCErrorShape, TRPCError } from "@trpc/server";
import { Hono } from "hono";
import type { Logger } from "pino";

export interface ReaderParts {
  worldFile: WorldFile;
  /** Stands in for the world's id while there is no world to read it from. */
  expectedWorldId?: string;
  isStaffToken(presented: string): boolean;
  log: Logger;
}

export function createReaderApp({ worldFile, expectedWorldId, isStaffToken, log }: ReaderParts) {
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.use((c, next) => {
    c.env.outgoing.setHeader(VERSION_HEADER, VERSION);
    return next();
  });
  app.get("/healthz", (c) => c.json({ alive: true }));
  // A worker's route, so whoever asks has mixed up two addresses.
  app.all("/v1/*", () => refuse("wrong_world", "This is the address of a reader, not of a worker"));

  app.use(async (c, next) => {
    const { headers } = c.env.incoming;
    if (!isStaffToken(/^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1] ?? "")) {
      const message = "Send the staff token as Authorization: Bearer TOKEN";
      return refuse("unauthorized", message, { "WWW-Authenticate": "Bearer" });
    }
    const header = headers[HEADERS.world.toLowerCase()]?.toString();
    const [ours, theirs] = [worldIdIn(worldFile) ?? expectedWorldId, header && percentDecode(header)];
    if (ours === undefined || theirs === undefined || ours === theirs) return next();
    const [reads, asked] = [ours, theirs.slice(0, 200)].map((id) => JSON.stringify(id));
    return refuse("wrong_world", `This reader reads the world ${reads}, not ${asked}`);
  });

  // On Node's own request and response, since the web's cost more than a search does, in each of many worlds.
  app.on(["GET", "POST"], `${READER_PATH}/:path`, async (c) => {
    const { incoming, outgoing } = c.env;
    const text = incoming.method === "GET" ? (c.req.query("input") ?? "") : await readBody(incoming);
    if (text === undefined) return refuse("too_large", `A question can be at most ${MAX_BODY_MIB} MiB`);
    const { status, body } = await answer({ worldFile, log }, c.req.param("path"), text);
    outgoing.writeHead(status, { "Content-Type": "application/json", "Content-Length": Buffer.byteLength(body) });
    outgoing.end(body);
    return RESPONSE_ALREADY_SENT;
  });

  app.notFound((c) => refuse("not_found", `There is no route ${c.req.method} ${c.req.path.slice(0, 200)}`));
  return app.onError((err, c) => {
    log.error({ err, path: c.req.path }, "A request failed");
    return refuse("internal_error", "The request failed. The reader's log says why");
  });
}

/** Undefined if it is too large, and none of it is then kept. */
function readBody(incoming: IncomingMessage): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    incoming.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
      else chunks.length = 0;
    });
    incoming.on("end", () => resolve(bytes > MAX_BODY_BYTES ? undefined : Buffer.concat(chunks).toString()));
    incoming.on("error", reject);
  });
}

/** In tRPC's wire format, so any tRPC client can ask. */
async function answer({ worldFile, log }: Pick<ReaderParts, "worldFile" | "log">, path: string, text: string) {
  const call = { path, type: "query" as const, ctx: { worldFile } };
  try {
    if (!Object.hasOwn(readerRouter._def.procedures, path))
      throw new TRPCError({ code: "NOT_FOUND", message: `No procedure found on path "${path.slice(0, 200)}"` });
    const getRawInput = async () => parseInput(text);
    const data = await callTRPCProcedure({
      ...call,
      router: readerRouter,
      getRawInput,
      signal: undefined,
      batchIndex: 0,
    });
    return { status: 200, body: JSON.stringify({ result: { data } }) };
  } catch (cause) {
    const error = getTRPCErrorFromUnknown(cause);
    if (error.code === "INTERNAL_SERVER_ERROR") log.error({ err: error.cause, path }, "A question failed");
    const shape = getTRPCErrorShape({ ...call, config: readerRouter._def._config, error, input: undefined });
    return { status: shape.data.httpStatus, body: JSON.stringify({ error: shape }) };
  }
}

function parseInput(text: string): unknown {
  try {
    return text === "" ? undefined : JSON.parse(text);
  } catch {
    throw new TRPCError({ code: "BAD_REQUEST", message: "The question's input is not JSON" });
  }
}

/** A file that can't be read fails the question too, which then says why. */
function worldIdIn(worldFile: WorldFile): string | undefined {
  try {
    return worldFile.worldId;
  } catch {
    return undefined;
  }
}

function refuse(code: ErrorCode, message: string, headers?: Record<string, string>): Response {
  return Response.json({ code, message }, { status: ERROR_STATUSES[code], headers });
}
