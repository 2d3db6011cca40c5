import { openStaffDb } from "@sexton/staff";
import { StaffAuth } from "@sexton/staff/sign-in";
import { expect, onTestFinished, test } from "vitest";
import { scratchDir, sexton } from "./harness/index.ts";

test("a script can add an account, change it and reset its password, and bad input gets one line", async () => {
  const dataDir = scratchDir();
  const staff = (...args) => sexton(["staff", ...args, "--data", dataDir]);
  const json = async (...args) => JSON.parse((await staff(...args, "--json")).stdout);

  const added = await json("add", "Sam@example.com", "--name", "Sam", "--role", "viewer");
  const db = openStaffDb(dataDir);
  onTestFinished(() => void db.$client.close());
  const signIn = (password) =>
    new StaffAuth(db).signIn("sam@example.com", password, { headers: new Headers(), address: "test" });
  await expect(signIn(added.password)).resolves.toHaveLength(1);

  const reset = await json("reset-password", "sam@example.com");
  await expect(signIn(added.password)).rejects.toThrow("wrong");
  await expect(signIn(reset.password)).resolves.toHaveLength(1);

  await staff("role", "sam@example.com", "support", "--reason", "Joined the desk");
  await staff("worlds", "sam@example.com", "south,north");
  await staff("disable", "sam@example.com");
  expect(await json("list")).toMatchObject([
    { name: "Sam", role: "support", worlds: ["north", "south"], disabled: true },
  ]);

  const unknown = await staff("enable", "nobody@example.com");
  expect(unknown.status).toBe(1);
  expect(unknown.stderr).toMatch(/^.*No staff account has the email nobody@example.com.\n$/);
});
