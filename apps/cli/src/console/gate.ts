import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { type BlockList, isIP } from "node:net";
import { GATE_HEADERS, type Settings } from "@sexton/console/settings";

const MAX_BODY_BYTES = 1024 * 1024;
const HELP_DESK_PATH = "/api/v1/";

type GateOptions = Pick<Settings, "publicUrl" | "trustedProxies" | "dev">;

/**
 * What every request passes before the app sees it. The returned function sets the security headers and tells the app
 * who is asking; or it answers with a refusal, and returns false.
 */
export function createGate({ publicUrl, trustedProxies, dev }: GateOptions) {
  return (request: IncomingMessage, response: ServerResponse): boolean => {
    const policy = contentSecurityPolicy(dev);
    response.setHeader("Content-Security-Policy", policy);
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("X-Frame-Options", "DENY");
    response.setHeader("Referrer-Policy", "same-origin");
    response.setHeader("Cross-Origin-Resource-Policy", "same-origin");
    response.setHeader("Permissions-Policy", "camera=(), microphone=(), geolocation=()");
    if (publicUrl?.startsWith("https:")) response.setHeader("Strict-Transport-Security", "max-age=31536000");

    const refusal = refusalOf(request, publicUrl);
    if (refusal) {
      response.writeHead(refusal.status, { "Content-Type": "text/plain", Connection: "close" }).end(refusal.message);
      return false;
    }
    // Next reads the nonce for its scripts from the request's copy of the policy.
    request.headers["content-security-policy"] = policy;
    request.headers[GATE_HEADERS.address] = clientAddress(request, trustedProxies);
    request.headers[GATE_HEADERS.path] = request.url;
    return true;
  };
}

function contentSecurityPolicy(dev: boolean): string {
  const nonce = randomBytes(16).toString("base64");
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ""}`,
    // Dialogs, menus and charts position themselves with inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

function refusalOf(request: IncomingMessage, publicUrl: string | undefined) {
  if (request.method === "GET" || request.method === "HEAD" || isForHelpDesk(request)) return undefined;
  if (isCrossSite(request, publicUrl)) return { status: 403, message: "Writes from another site are refused." };
  if (request.headers["transfer-encoding"]) return { status: 411, message: "A request must state its length." };
  if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) {
    return { status: 413, message: "A request may hold at most 1 MiB." };
  }
  return undefined;
}

/** That API reads no cookie and limits its own bodies. The path must be its own also once Next has folded `..` out. */
function isForHelpDesk({ url = "" }: IncomingMessage): boolean {
  return url.startsWith(HELP_DESK_PATH) && new URL(url, "http://console").pathname.startsWith(HELP_DESK_PATH);
}

/** Another port of the same host counts as another site, although browsers send it the same cookies. */
function isCrossSite({ headers }: IncomingMessage, publicUrl: string | undefined): boolean {
  const { origin, host, "sec-fetch-site": site } = headers;
  if (site !== undefined) return site !== "same-origin";
  // Browsers leave that header out over plain HTTP, but always name the origin of a write. Scripts send neither.
  return origin !== undefined && ![publicUrl, `http://${host}`, `https://${host}`].includes(origin);
}

/** The peer's address. `X-Forwarded-For` is followed, from its end, only for as long as trusted proxies wrote it. */
function clientAddress({ socket, headers }: IncomingMessage, trusted: BlockList): string {
  const forwarded = String(headers["x-forwarded-for"] ?? "").split(",");
  let address = socket.remoteAddress ?? "unknown";
  while (trusted.check(address, isIP(address) === 6 ? "ipv6" : "ipv4")) {
    const before = forwarded.pop()?.trim() ?? "";
    if (!isIP(before)) break;
    address = before;
  }
  return address;
}
