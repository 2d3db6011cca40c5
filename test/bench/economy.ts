import { foldHours, saveHours } from "@sexton/db/economy";
import { closingAfter, connect, dataFiles } from "@sexton/sqlite";
import { figure, report } from "./report.ts";

/** A generated world has no summaries. Without them the Economy and Item pages would have next to nothing to read. */
export function summariseLedger(dataDir: string): void {
  closingAfter(connect(dataFiles(dataDir).world), (db) => {
    for (let update = foldHours(db); update; update = foldHours(db)) saveHours(db, update);
  });
}

export function reportEconomyPages(queries: readonly { name: string; p95: number }[], targetMs: number): void {
  for (const [page, path] of Object.entries({ Economy: "economy.overview", Item: "economy.item" })) {
    const p95s = queries.filter(({ name }) => name.startsWith(`${path} `)).map(({ p95 }) => p95);
    const worst = Math.max(...p95s);
    report(
      `The ${page} page on the old world, under load`,
      p95s.length > 0 ? `p95 ${figure(worst)} ms, for the slower of 24 hours and 7 days` : "Not reached in this run",
      { target: `p95 under ${targetMs} ms`, met: p95s.length > 0 && worst < targetMs },
    );
  }
}
