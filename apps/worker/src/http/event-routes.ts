import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { setImmediate as yieldToRequests } from "node:timers/promises";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { readEvents } from "@sexton/db";
import { maskEvents } from "@sexton/db/personal";
import { EVENT_STREAM, HEADERS, ROUTES, type WorkerKey } from "@sexton/protocol";
import { Hono } from "hono";
import { endOfKeySince } from "./access.ts";
import { type Api, jsonText, type Services } from "./context.ts";
import { HttpError, valid } from "./errors.ts";

/** The most that one subscriber, however slow, has the worker hold for it. */
const STREAM_PAGE_EVENTS = 2000;
const HEARTBEAT_MS = 10_000;

export function eventRoutes(services: Services): Hono<Api> {
  const { path, request } = ROUTES.getEvents;
  return new Hono<Api>().get(path, async (c) => {
    const streaming = c.req.header("accept")?.includes(EVENT_STREAM);
    const resumeFrom = streaming && c.req.header(HEADERS.lastEventId);
    const { after, limit } = valid(request.query, { ...c.req.query(), ...(resumeFrom && { after: resumeFrom }) });
    const events = readEvents(services.db, after, streaming ? 0 : limit);
    if (!events) {
      throw new HttpError(
        "cursor_gone",
        `The events after ${after} were pruned or lost to a backup restore. Start again from a snapshot`,
      );
    }
    const shown = maskEvents(services.db, events).map(({ json }) => json);
    if (!streaming) return jsonText(c, `{"events":[${shown.join(",")}]}`);
    await stream(services, c.env.outgoing, after, c.var.key);
    return RESPONSE_ALREADY_SENT;
  });
}

/** A subscriber is only a cursor into the database: nothing is queued for it, and the tick never waits for it. */
async function stream(services: Services, response: ServerResponse, after: number, key?: WorkerKey): Promise<void> {
  const { db, ticker, keyUses, log } = services;
  const closed = new AbortController();
  const { signal } = closed;
  response.on("close", () => closed.abort());
  response.writeHead(200, {
    "Content-Type": EVENT_STREAM,
    "Cache-Control": "no-store",
    "X-Accel-Buffering": "no",
  });
  const checkKey = () => {
    if (!key) return;
    try {
      if (endOfKeySince(services, key)) closed.abort();
      else keyUses.touch(key);
    } catch (err) {
      log.error({ err }, "An event stream's key could not be checked");
      closed.abort();
    }
  };
  ticker.on("keysChanged", checkKey);
  const beat = () => response.writableNeedDrain || response.write(": alive\n\n");
  const heartbeat = setInterval(() => {
    checkKey();
    beat();
  }, HEARTBEAT_MS);
  beat();
  try {
    let cursor = after;
    for (checkKey(); !signal.aborted; checkKey()) {
      const events = readEvents(db, cursor, STREAM_PAGE_EVENTS);
      // It has fallen behind the pruning. When it resumes, it gets the 410.
      if (!events) break;
      cursor = events.at(-1)?.seq ?? cursor;
      const messages = maskEvents(db, events).map(({ seq, json }) => `id: ${seq}\ndata: ${json}\n\n`);
      if (events.length === 0) await once(ticker, "committed", { signal });
      else if (response.write(messages.join(""))) await yieldToRequests();
      else await once(response, "drain", { signal });
    }
  } catch (err) {
    if (!signal.aborted) log.error({ err }, "An event stream failed");
  } finally {
    clearInterval(heartbeat);
    ticker.off("keysChanged", checkKey);
    response.end();
  }
}
