// Samples the size of the world's file. The samples are kept in a file of their own, so that a restart doesn't lose the day.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listCheckpoints, readMeta } from "@sexton/db";
import type { DiskForecast } from "@sexton/protocol";
import { msToTicks, TICK_MS } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import type { Logger } from "pino";
import { z } from "zod";
import type { WorkerSettings } from "../settings.ts";
import { DAY_MS, forecast, type Sample, withSample } from "./forecast.ts";

const SAMPLE_EVERY_TICKS = msToTicks(10 * 60 * 1000);

const storedSamples = z.array(
  z.object({ tick: z.number(), usedBytes: z.number(), logFills: z.boolean() }),
) satisfies z.ZodType<Sample[]>;

export class DiskGrowth {
  readonly #db: Db;
  readonly #log: Logger;
  readonly #file: string;
  readonly #logMs: number;
  #samples: Sample[] = [];

  constructor({ dataDir, retention }: WorkerSettings, db: Db, log: Logger) {
    this.#db = db;
    this.#log = log;
    this.#file = join(dataDir, "growth.json");
    this.#logMs = retention.logDays * DAY_MS;
    try {
      if (existsSync(this.#file)) this.#samples = storedSamples.parse(JSON.parse(readFileSync(this.#file, "utf8")));
    } catch (err) {
      log.warn({ err, file: this.#file }, "The disk's growth can't be read, and will be measured again");
    }
  }

  afterTick(tick: number): void {
    const sinceLast = tick - (this.#samples.at(-1)?.tick ?? Number.NEGATIVE_INFINITY);
    // A restored backup takes the ticks back.
    if (sinceLast >= 0 && sinceLast < SAMPLE_EVERY_TICKS) return;
    try {
      const usedBytes = this.#bytesIn("page_count") - this.#bytesIn("freelist_count");
      this.#samples = withSample(this.#samples, { tick, usedBytes, logFills: this.#logFillsForMs(tick) > 0 });
      writeFileSync(`${this.#file}.new`, JSON.stringify(this.#samples));
      renameSync(`${this.#file}.new`, this.#file);
    } catch (err) {
      this.#log.warn({ err, file: this.#file }, "The disk's growth can't be kept for the next start");
    }
  }

  forecast(diskFreeBytes: number): DiskForecast | null {
    const { tick, prunedThroughEntry } = readMeta(this.#db);
    return forecast(this.#samples, {
      roomBytes: diskFreeBytes + this.#bytesIn("freelist_count"),
      logFillsForMs: this.#logFillsForMs(tick),
      ledgerFills: prunedThroughEntry === 0,
    });
  }

  /** The log goes back to its oldest checkpoint, and is pruned once that is old both by the clock and in ticks. */
  #logFillsForMs(tick: number): number {
    const [oldest] = listCheckpoints(this.#db);
    const ageMs = oldest ? Math.min(Date.now() - oldest.timeMs, (tick - oldest.tick) * TICK_MS) : 0;
    return Math.max(0, this.#logMs - ageMs);
  }

  #bytesIn(pages: "page_count" | "freelist_count"): number {
    const pragma = (name: string) => Number(this.#db.$client.pragma(name, { simple: true }));
    return pragma(pages) * pragma("page_size");
  }
}
