import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { closingAfter, connect, drainWal, writeTogether } from "./connect.ts";
import { writeSnapshot } from "./snapshot.ts";

const ROWS = 8000;

/** Each commit rewrites about 1 MB of rows all over the file, adds some and drops some. */
function busyDatabase() {
  const dir = mkdtempSync(join(tmpdir(), "sexton-test-"));
  const [file, copy] = [join(dir, "live"), join(dir, "copy")];
  const db = connect(file);
  onTestFinished(() => {
    db.$client.close();
    rmSync(dir, { recursive: true });
  });
  db.$client.exec(`
    pragma synchronous = off; pragma wal_autocheckpoint = 0;
    create table rows (id integer primary key, version integer, filler blob); create index by_version on rows (version);
    with recursive ids(id) as (select 1 union all select id + 1 from ids where id < ${ROWS})
    insert into rows select id, 0, zeroblob(3500) from ids;
    pragma wal_checkpoint(truncate)`);
  let version = 0;
  const commit = () =>
    writeTogether(db, () =>
      db.$client.exec(`
        update rows set version = ${++version} where id % 37 = ${version % 37};
        delete from rows where id = ${version * 101};
        insert into rows (version, filler) values (${version}, zeroblob(30000))`),
    );
  return { db, file, copy, commit };
}

const contentOf = ({ $client }) => $client.prepare("select id, version from rows").raw().all();

test.each([
  ["after every commit", 1],
  ["after every fourth", 4],
  ["never", Number.POSITIVE_INFINITY],
])("a snapshot holds every commit, and the WAL stays short, when the writer drains it %s", (_when, drainEvery) => {
  const { db, file, copy, commit } = busyDatabase();
  // Some of the WAL is in the main file at the start, and some is not.
  commit();
  drainWal(db);
  commit();
  let [commits, longestWal] = [0, 0];
  writeSnapshot(file, copy, () => {
    commit();
    if (++commits % drainEvery === 0) drainWal(db);
    longestWal = Math.max(longestWal, statSync(`${file}-wal`).size);
  });
  expect(commits).toBeGreaterThan(30);
  expect(longestWal).toBeLessThan(7e6);
  closingAfter(connect(copy, { readonly: true }), (copied) => {
    expect(copied.$client.pragma("integrity_check", { simple: true })).toBe("ok");
    expect(contentOf(copied)).toEqual(contentOf(db));
    expect(existsSync(`${copy}-wal`)).toBe(false);
  });
});
