// Reads a request's JSON without letting its size, shape or pace hurt the worker.
import type { IncomingMessage } from "node:http";
import { badRequest, HttpError, tooBusy, tooLarge } from "./errors.ts";

const MIB = 1024 * 1024;
const MAX_BODY_BYTES = 8 * MIB;
/** Across all requests that are uploading or waiting for a tick. */
const MAX_HELD_BYTES = 64 * MIB;
const UPLOAD_TIMEOUT_MS = 10_000;
const MAX_DEPTH = 64;
/** Above what 8 MiB of valid commands can hold. Parsed, millions of tiny values would take hundreds of megabytes. */
const MAX_VALUES = 1_000_000;

export class BodyReader {
  #heldBytes = 0;

  /** The body counts against the worker's memory until `use` is done with it. */
  async withJson<T>(request: IncomingMessage, use: (body: unknown) => T | Promise<T>): Promise<T> {
    let bytes = 0;
    const hold = (more: number) => {
      bytes += more;
      this.#heldBytes += more;
      if (bytes > MAX_BODY_BYTES) return overLimit();
      return this.#heldBytes > MAX_HELD_BYTES
        ? tooBusy(`Over ${MAX_HELD_BYTES / MIB} MiB of requests are already waiting`)
        : undefined;
    };
    try {
      if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) throw overLimit();
      return await use(parseJson(await collect(request, hold)));
    } finally {
      this.#heldBytes -= bytes;
    }
  }
}

const overLimit = () => tooLarge(`A request may be at most ${MAX_BODY_BYTES / MIB} MiB`);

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
        new HttpError(408, "timeout", `The body took over ${UPLOAD_TIMEOUT_MS / 1000} s to arrive`, {
          Connection: "close",
        }),
      );
    const timer = setTimeout(slow, UPLOAD_TIMEOUT_MS);
    request.on("data", onData);
    request.on("error", () => fail(badRequest("The connection ended before the body did")));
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
    throw badRequest(`The body is not JSON in UTF-8: ${error instanceof Error ? error.message : error}`);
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
      if (++depth > MAX_DEPTH) throw badRequest(`The JSON is nested more than ${MAX_DEPTH} deep`);
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA) values++;
  }
  if (values > MAX_VALUES) throw tooLarge(`A request may hold at most ${MAX_VALUES.toLocaleString("en")} JSON values`);
}
