// Where a webhook may go, and how much of its address may be shown.
import { BlockList, isIP } from "node:net";
import { z } from "zod";

// Private networks are allowed, since a studio's own bots are there. No receiver is at any of these.
const FORBIDDEN = new BlockList();
for (const range of [
  // Link-local addresses, and the clouds' metadata services that are outside them.
  "169.254.0.0/16",
  "fe80::/10",
  "fd00:ec2::254/128",
  "fd20:ce::254/128",
  "100.100.100.200/32",
  "168.63.129.16/32",
  // Unspecified, multicast and reserved.
  "0.0.0.0/8",
  "::/128",
  "224.0.0.0/3",
  "ff00::/8",
]) {
  const [address = "", prefix] = range.split("/");
  FORBIDDEN.addSubnet(address, Number(prefix), isIP(address) === 6 ? "ipv6" : "ipv4");
}

/** False for a name, which is judged by what it resolves to at each attempt. */
export function isForbiddenHost(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, "");
  return isIP(address) !== 0 && FORBIDDEN.check(address, isIP(address) === 6 ? "ipv6" : "ipv4");
}

export const addressSchema = z
  .string()
  .trim()
  .max(2000, "Keep it within 2,000 characters.")
  .regex(/^https?:\/\/\S+$/i, "Give one address, which starts with https:// or http://.")
  .pipe(z.url("That is not a valid address."))
  .pipe(
    z
      .string()
      .overwrite((url) => new URL(url).href)
      .refine((url) => !isForbiddenHost(new URL(url).hostname), "That is a link-local, metadata or reserved address."),
  );

/** Enough to know an address again, and not enough to post to it. */
export function hintAt(address: string): string {
  const { protocol, host, hostname, pathname, search } = new URL(address);
  // With no path, the secret is the subdomain.
  const isAllHost = pathname === "/" && search === "" && isIP(hostname) === 0;
  return `${protocol}//${isAllHost ? host.replace(/^.+(?=(\.[^.]+){2}$)/, "…") : host}/…`;
}
