import { tinyCatalog } from "@sexton/sim/testing";
import { closingAfter, connect, dataFiles } from "@sexton/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { createReader, WorldFile } from "./index.ts";
import { writeTestWorld } from "./testing.ts";

test("a reader says so while its file is of another release, and answers again when it no longer is", async () => {
  const world = writeTestWorld(tinyCatalog());
  const file = new WorldFile(world.dataDir);
  onTestFinished(() => {
    file.close();
    world.close();
  });
  const change = (sql: string) => closingAfter(connect(dataFiles(world.dataDir).world), (db) => db.$client.exec(sql));
  const { status } = createReader(file).world;
  const before = await status();

  change("create table later (id); insert into __drizzle_migrations (hash) values ('later')");
  await expect(status()).rejects.toThrow("was written by a newer Sexton");

  change(`create table undone as select * from __drizzle_migrations order by rowid desc limit 2;
    delete from __drizzle_migrations where hash in (select hash from undone);
    alter table world rename to earlier`);
  await expect(status()).rejects.toMatchObject({
    code: "PRECONDITION_FAILED",
    message: expect.stringContaining("older"),
  });

  change(
    "alter table earlier rename to world; insert into __drizzle_migrations select * from undone where hash != 'later'",
  );
  expect(await status()).toEqual(before);
});
