// One attempt. It uses node:http, which follows no redirect, and lets the address be judged as it is connected to.
import { type LookupAddress, lookup } from "node:dns";
import { once } from "node:events";
import { request as httpRequest, type IncomingMessage, STATUS_CODES } from "node:http";
import { request as httpsRequest } from "node:https";
import type { LookupFunction } from "node:net";
import { type Attempt, isForbiddenHost } from "@sexton/staff/webhooks";

const TIMEOUT_MS = 15_000;
const FORBIDDEN = "FORBIDDEN_ADDRESS";

const PROBLEMS: Record<string, string> = {
  [FORBIDDEN]: "Its name leads to a link-local, metadata or reserved address",
  ABORT_ERR: "No answer in time",
  ECONNREFUSED: "The connection was refused",
  ECONNRESET: "The connection was closed with no answer",
  ENOTFOUND: "Its name was not found",
  EAI_AGAIN: "Its name couldn't be looked up",
};

/** Why a name that resolves to these may not be connected to, if it may not. */
export function refusalOf(found: string | LookupAddress[]): Error | null {
  const addresses = typeof found === "string" ? [found] : found.map(({ address }) => address);
  return addresses.some(isForbiddenHost) ? Object.assign(new Error(FORBIDDEN), { code: FORBIDDEN }) : null;
}

const guardedLookup: LookupFunction = (hostname, options, done) =>
  lookup(hostname, options, (error, found, family) => done(error ?? refusalOf(found), found, family));

/** The header holds seconds or a date. */
export function readRetryAfter(header: string | undefined, nowMs: number): number | undefined {
  const waitMs = /^\d+(\.\d+)?$/.test(header ?? "") ? Number(header) * 1000 : Date.parse(header ?? "") - nowMs;
  return waitMs > 0 ? Math.ceil(waitMs) : undefined;
}

function judge({ statusCode: status = 0, headers }: IncomingMessage): Attempt {
  const isRedirect = status >= 300 && status < 400;
  return {
    status,
    outcome: `${status} ${STATUS_CODES[status] ?? ""}${isRedirect ? ", and redirects aren't followed" : ""}`.trim(),
    retryAfterMs: readRetryAfter(headers["retry-after"], Date.now()),
  };
}

/** Never rejects. Only the answer's status and headers are read, which Node limits to 16 KiB. */
export async function post(
  url: string,
  headers: Record<string, string>,
  body: string,
  timeoutMs = TIMEOUT_MS,
): Promise<Attempt> {
  try {
    const request = (url.startsWith("https:") ? httpsRequest : httpRequest)(url, {
      method: "POST",
      headers,
      agent: false,
      lookup: guardedLookup,
      signal: AbortSignal.timeout(timeoutMs),
    });
    // An error can also come after the answer, and would then end the process.
    request.on("error", () => {});
    const [answer] = await once(request.end(body), "response");
    request.destroy();
    return judge(answer);
  } catch (error) {
    // An error's message may quote the address, so only its code is kept.
    const { code = "unknown" } = error as NodeJS.ErrnoException;
    return { outcome: PROBLEMS[code] ?? `The request failed (${code})` };
  }
}
