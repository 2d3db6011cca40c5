import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { setImmediate as yieldToRequests } from "node:timers/promises";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { readEvents } from "@sexton/db";
import { Hono } from "hono";
import { z } from "zod";
import { type Api, jsonText, type Services } from "./context.ts";
import { HttpError, valid } from "./errors.ts";

/** The most that one subscriber, however slow, has the worker hold for it. */
const STREAM_PAGE_EVENTS = 2000;
const HEARTBEAT_MS = 10_000;

const eventsQuery = z.object({
  after: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).max(10_000).default(1000),
});

export function eventRoutes(services: Services): Hono<Api> {
  return new Hono<Api>().get("/events", async (c) => {
    const streaming = c.req.header("accept")?.includes("text/event-stream");
    const resumeFrom = streaming && c.req.header("last-event-id");
    const { after, limit } = valid(eventsQuery, { ...c.req.query(), ...(resumeFrom && { after: resumeFrom }) });
    const events = readEvents(services.db, after, streaming ? 0 : limit);
    if (!events) {
      throw new HttpError(
        410,
        "cursor_gone",
        `The events after ${after} were pruned or lost to a backup restore. Start again from a snapshot`,
      );
    }
    if (!streaming) return jsonText(c, `{"events":[${events.map(({ json }) => json).join(",")}]}`);
    await stream(services, c.env.outgoing, after);
    return RESPONSE_ALREADY_SENT;
  });
}

/** A subscriber is only a cursor into the database: nothing is queued for it, and the tick never waits for it. */
async function stream({ db, ticker, log }: Services, response: ServerResponse, after: number): Promise<void> {
  const closed = new AbortController();
  const { signal } = closed;
  response.on("close", () => closed.abort());
  response.writeHead(200, {
    "Content-Type": "text/event-stream",
    "Cache-Control": "no-store",
    "X-Accel-Buffering": "no",
  });
  const beat = () => response.writableNeedDrain || response.write(": alive\n\n");
  const heartbeat = setInterval(beat, HEARTBEAT_MS);
  beat();
  try {
    let cursor = after;
    while (!signal.aborted) {
      const events = readEvents(db, cursor, STREAM_PAGE_EVENTS);
      // It has fallen behind the pruning. When it resumes, it gets the 410.
      if (!events) break;
      cursor = events.at(-1)?.seq ?? cursor;
      if (events.length === 0) await once(ticker, "committed", { signal });
      else if (response.write(events.map(({ seq, json }) => `id: ${seq}\ndata: ${json}\n\n`).join("")))
        await yieldToRequests();
      else await once(response, "drain", { signal });
    }
  } catch (err) {
    if (!signal.aborted) log.error({ err }, "An event stream failed");
  } finally {
    clearInterval(heartbeat);
    response.end();
  }
}
