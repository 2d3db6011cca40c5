const HERE = "http://console.invalid";

/** Where to go after signing in: the page that was asked for, provided that it is one of the console's own. */
export function destinationOf(next: unknown): string {
  const url = typeof next === "string" && URL.canParse(next, HERE) ? new URL(next, HERE) : undefined;
  // A path that starts with two slashes would be read as another host.
  return url?.origin === HERE && !url.pathname.startsWith("//") ? url.pathname + url.search : "/";
}
