import { expect, test } from "vitest";
import { addressSchema, hintAt } from "./address.ts";

test.each([
  "http://169.254.169.254/latest",
  "http://2852039166/",
  "http://0xa9.0xfe.0xa9.0xfe/",
  "http://[::ffff:169.254.169.254]/",
  "http://[fe80::1]/",
  "http://[fd00:ec2::254]/",
  "http://0.0.0.0:4600/",
  "http://224.0.0.1/",
])("%s is refused, however it is spelt", (url) => {
  expect(addressSchema.safeParse(url).error?.issues).toMatchObject([{ message: expect.stringContaining("metadata") }]);
});

test.each([
  "",
  "discord.com/api/webhooks/1/x",
  "file:///etc/hosts",
  "https://a.example/1 https://a.example/2",
  "http://[",
])("%j is no address", (url) => expect(addressSchema.safeParse(url).error?.issues).toHaveLength(1));

test("an address is taken as it is pasted, on a private network too", () => {
  expect(addressSchema.parse(" HTTPS://Hooks.Example/Ab?c=D\r\n")).toBe("https://hooks.example/Ab?c=D");
  expect(addressSchema.parse("http://10.0.0.7:8080/bot")).toBe("http://10.0.0.7:8080/bot");
});

test("a hint leaves out the secret, wherever in the address it is", () => {
  expect(hintAt("https://bot:secret@hooks.example:8443/secret?secret")).toBe("https://hooks.example:8443/…");
  expect(hintAt("https://secret.m.relay.example/")).toBe("https://….relay.example/…");
  expect(hintAt("http://10.0.0.7/")).toBe("http://10.0.0.7/…");
});
