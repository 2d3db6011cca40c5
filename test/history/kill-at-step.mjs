// Preloaded into a command. Kills it before its Nth change to a file, commit, or statement of SQL that runs directly.
// KILL_ON narrows that to the calls of one function.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import Database from "better-sqlite3";

const { KILL_AT_STEP, KILL_ON } = process.env;
let stepsLeft = Number(KILL_AT_STEP);

function countCalls(owner, names, counts = () => true) {
  for (const name of names.filter((name) => name === (KILL_ON ?? name))) {
    const original = owner[name];
    owner[name] = function (...args) {
      if (counts(this) && --stepsLeft === 0) process.kill(process.pid, "SIGKILL");
      return original.apply(this, args);
    };
  }
}

const statements = Object.getPrototypeOf(new Database(":memory:").prepare("select 1"));
countCalls(fs, ["copyFileSync", "chmodSync", "fsyncSync", "renameSync"]);
countCalls(Database.prototype, ["exec", "close"], (database) => !database.memory);
countCalls(statements, ["run"], (statement) => statement.source === "COMMIT" && !statement.database.memory);
syncBuiltinESMExports();
