// Reads a request's JSON without letting its size, shape or pace hurt the worker. Routes with a body use this in place of
// the library's validator, which would read a body of any size, and refuse one sent without a JSON Content-Type.
import type { IncomingMessage } from "node:http";
import { MAX_BODY_BYTES, MAX_BODY_MIB } from "@sexton/protocol";
import { HttpError } from "./errors.ts";

const MIB = 1024 * 1024;
/** Across all requests that are uploading or waiting for a tick. */
export const MAX_HELD_BYTES = 64 * MIB;
const UPLOAD_TIMEOUT_MS = 10_000;
const MAX_DEPTH = 64;
/** Above what 8 MiB of valid commands can hold. Parsed, millions of tiny values would take hundreds of megabytes. */
const MAX_VALUES = 1_000_000;

export class BodyReader {
  #heldBytes = 0;

  /** The body counts against the worker's memory until `use` is done with it. Without a `fallback`, a body is required. */
  async withJson<T>(
    request: IncomingMessage,
    use: (body: unknown, bytes: number) => T | Promise<T>,
    fallback?: object,
  ): Promise<T> {
    let bytes = 0;
    const hold = (more: number) => {
      bytes += more;
      this.#heldBytes += more;
      if (bytes > MAX_BODY_BYTES) return overLimit();
      return this.#heldBytes > MAX_HELD_BYTES
        ? new HttpError("too_many_commands", `Over ${MAX_HELD_BYTES / MIB} MiB of requests are already waiting`)
        : undefined;
    };
    try {
      if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) throw overLimit();
      const parse = (body: Buffer) => (fallback && body.length === 0 ? fallback : parseJson(body));
      return await use(parse(await collect(request, hold)), bytes);
    } finally {
      this.#heldBytes -= bytes;
    }
  }
}

const overLimit = () => new HttpError("too_large", `A request may be at most ${MAX_BODY_MIB} MiB`);

function collect(request: IncomingMessage, hold: (bytes: number) => HttpError | undefined): Promise<Buffer> {
  const chunks: Buffer[] = [];
  return new Promise((resolve, reject) => {
    const fail = (error: HttpError) => {
      clearTimeout(timer);
      request.off("data", onData);
      reject(error);
    };
    const onData = (chunk: Buffer) => {
      const refusal = hold(chunk.length);
      if (refusal) fail(refusal);
      else chunks.push(chunk);
    };
    const slow = () =>
      fail(
        new HttpError("timeout", `The body took over ${UPLOAD_TIMEOUT_MS / 1000} s to arrive`, {
          Connection: "close",
        }),
      );
    const timer = setTimeout(slow, UPLOAD_TIMEOUT_MS);
    request.on("data", onData);
    request.on("error", () => fail(new HttpError("bad_request", "The connection ended before the body did")));
    request.on("end", () => {
      clearTimeout(timer);
      resolve(Buffer.concat(chunks.splice(0)));
    });
  });
}

/** Strict, because an id with a replaced character would be another id. Drops a BOM. */
const utf8 = new TextDecoder("utf-8", { fatal: true });

function parseJson(body: Buffer): unknown {
  checkShape(body);
  try {
    return JSON.parse(utf8.decode(body));
  } catch (error) {
    throw new HttpError(
      "bad_request",
      `The body is not JSON in UTF-8: ${error instanceof Error ? error.message : error}`,
    );
  }
}

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

function checkShape(body: Buffer): void {
  let depth = 0;
  let values = 0;
  for (let at = 0; at < body.length; at++) {
    const byte = body[at];
    if (byte === QUOTE) {
      for (at++; at < body.length && body[at] !== QUOTE; at++) if (body[at] === BACKSLASH) at++;
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      values++;
      if (++depth > MAX_DEPTH) throw new HttpError("bad_request", `The JSON is nested more than ${MAX_DEPTH} deep`);
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA) values++;
  }
  if (values > MAX_VALUES)
    throw new HttpError("too_large", `A request may hold at most ${MAX_VALUES.toLocaleString("en")} JSON values`);
}
