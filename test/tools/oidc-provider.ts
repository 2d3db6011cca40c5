import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";
import { freePort } from "./programs.ts";

const CLIENT = { client_id: "sexton", client_secret: "a secret+with/odd=characters:%" };
const LOGIN_PAGE = `<!doctype html><title>Provider</title>
  <form><label>Login <input name="login"></label><button>Log in</button></form>`;
const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

/**
 * A real OpenID Connect provider on loopback, for the console at `publicUrl`. It signs in whoever types a key of
 * `people`, which holds their claims. It gives those by userinfo alone, unless `inIdToken`, when it has no userinfo.
 */
export async function startProvider(publicUrl: string, { inIdToken = false } = {}) {
  const port = await freePort();
  const issuer = `http://127.0.0.1:${port}`;
  const people: Record<string, object> = {};
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${publicUrl}/api/auth/callback/oidc`] }],
    jwks: { keys: [key] },
    cookies: { keys: ["a key for tests"] },
    claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups", "realm_access"] },
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    // Its own pages load fonts from the internet.
    features: { devInteractions: { enabled: false }, userinfo: { enabled: !inIdToken } },
    renderError: (context, problem) => Object.assign(context, { body: problem }),
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
  });

  async function interact(request, response) {
    const accountId = new URL(request.url, issuer).searchParams.get("login");
    if (accountId === null) return response.setHeader("Content-Type", "text/html").end(LOGIN_PAGE);
    if (!people[accountId]) return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope((await provider.interactionDetails(request, response)).params.scope);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  const serve = provider.callback();
  const failing = new Set<string>();
  const server = createServer((request, response) => {
    // So that no client is left holding a connection to a provider that has stopped.
    response.setHeader("Connection", "close");
    if (failing.has(request.url)) return response.writeHead(503).end();
    return request.url?.startsWith("/interaction/") ? interact(request, response) : serve(request, response);
  });
  const start = () => once(server.listen(port, "127.0.0.1"), "listening");
  await start();

  return {
    people,
    /** Paths that answer 503. */
    failing,
    env: {
      SEXTON_PUBLIC_URL: publicUrl,
      SEXTON_OIDC_ISSUER: issuer,
      SEXTON_OIDC_CLIENT_ID: CLIENT.client_id,
      SEXTON_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    },
    start,
    async stop() {
      server.closeAllConnections();
      await new Promise((done) => server.close(done));
    },
    /** Does a browser's part at the provider, and gives the address that it is sent back to. */
    async visit(url: string, login: string): Promise<string> {
      const cookies: string[] = [];
      let next = url;
      while (next.startsWith(`${issuer}/`)) {
        const page = next.includes("/interaction/") ? `${next}?${new URLSearchParams({ login })}` : next;
        const response = await fetch(page, { redirect: "manual", headers: { cookie: cookies.join("; ") } });
        const [location, body] = [response.headers.get("location"), await response.text()];
        if (!location) throw new Error(`The provider stopped at ${page}: ${body}`);
        cookies.unshift(...response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]));
        next = new URL(location, issuer).href;
      }
      return next;
    },
  };
}
