import { onTestFinished } from "vitest";
import { appRouter } from "../../apps/console/src/frame/root-router.ts";
import { openTestConsole } from "../../apps/console/src/frame/testing.ts";
import { createContext } from "../../apps/console/src/server/context.ts";

/** A console that lasts for one test. */
export function consoleWith(env = {}) {
  const app = openTestConsole(env);
  onTestFinished(() => app.close());
  return app;
}

/** Calls procedures, and keeps the cookies that they set. */
export function browserOf(app, cookies = new Map()) {
  function setCookies(values) {
    for (const value of values) {
      const [pair] = value.split(";");
      cookies.set(pair.split("=")[0], pair);
    }
  }
  const context = async () => ({
    ...(await createContext(app, new Headers({ cookie: [...cookies.values()].join("; ") }))),
    setCookies,
  });
  return {
    cookies,
    setCookies,
    context,
    api: appRouter.createCaller(context),
    /** Undefined unless signed in. */
    member: async () => (await context()).session?.member,
  };
}

export const auditOf = (app) => app.staffDb.$client.prepare("select * from audit order by id").all();

export const failuresOf = (app) => auditOf(app).flatMap((row) => row.failure_reason ?? []);
