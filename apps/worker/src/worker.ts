import { openWorldReader, readCensus, readMeta } from "@sexton/db";
import { readFence } from "@sexton/db/hops";
import { namesOfRestoredKeys } from "@sexton/db/keys";
import { untilSuperseded } from "@sexton/db/replica";
import { loadManifests } from "@sexton/manifests/folder";
import { dataFiles } from "@sexton/sqlite";
import type { Logger } from "pino";
import { startBackground } from "./background/background.ts";
import { recallImbalance, rememberImbalance } from "./background/last-imbalance.ts";
import { DiskGrowth } from "./disk/growth.ts";
import { Health } from "./health.ts";
import { tuneHeap } from "./heap.ts";
import { createApp, createLoadingApp } from "./http/app.ts";
import type { Services } from "./http/context.ts";
import { listen } from "./http/server.ts";
import { KeyUses } from "./keys/key-uses.ts";
import { logTicker } from "./logging.ts";
import { createMetrics } from "./metrics/metrics.ts";
import { currentCatalogOf } from "./reload/current-catalog.ts";
import { startRetryQueue } from "./retry-queue/index.ts";
import type { WorkerSettings } from "./settings.ts";
import { TickerLink } from "./ticker/ticker-link.ts";
import { resolveTokens, type Tokens } from "./tokens.ts";

export interface RunningWorker {
  url: string;
  worldId: string;
  demo: boolean;
  tokens: Tokens;
  /** Finishes the tick in hand and saves everyone. Requests that were still waiting get a 503. */
  stop(): Promise<void>;
  /** Settles when the worker has shut down. Rejects if it had to, after a bug or once its folder is superseded. */
  ended: Promise<void>;
}

/** Resolves once the world is loaded and the API answers. */
export async function startWorker(
  settings: WorkerSettings,
  log: Logger,
  onProgress?: (doing: string) => void,
  onConverting?: () => void,
): Promise<RunningWorker> {
  tuneHeap();
  const { redisUrl: _redisUrl, gameToken: _gameToken, staffToken: _staffToken, ...tickerSettings } = settings;
  const { catalog, warnings } = loadManifests(settings.manifestsDir);
  const tokens = resolveTokens(settings);
  const server = await listen(settings.host, settings.port, createLoadingApp());

  const ticker = new TickerLink({ settings: tickerSettings, catalog });
  ticker.on("progress", ({ doing }) => onProgress?.(doing));
  ticker.on("converting", () => onConverting?.());
  ticker.on("loaded", (loaded) => warnings.push(...loaded.warnings));
  // Built inside the listener, so that nothing the ticker reports next is missed.
  const loaded = new Promise<Running>((resolve) =>
    ticker.once("loaded", () => resolve(startServices(settings, ticker, log))),
  );
  const running = await Promise.race([loaded, ticker.ended.then(() => loaded)]).catch(async (error) => {
    await server.close();
    throw error;
  });

  const { services } = running;
  server.serve(createApp(services, tokens));
  const { worldId, demo, tick } = readMeta(services.db);
  for (const warning of warnings) services.log.warn(warning);
  const keys = namesOfRestoredKeys(services.db);
  if (keys.length > 0)
    services.log.warn(
      { keys },
      "These keys came back in a restore, and work. Revoke or confirm each with `sexton key`",
    );
  services.log.info({ url: server.url, tick, demo, dataDir: settings.dataDir }, "The world is running");

  const watching = new AbortController();
  const stopTicking = () => {
    services.health.stopping = true;
    services.keyUses.flush();
    ticker.tell({ kind: "stop" });
  };
  const superseded = untilSuperseded(settings.dataDir, watching.signal);
  const ended = Promise.race([ticker.ended, superseded]).finally(async () => {
    watching.abort();
    stopTicking();
    await Promise.allSettled([ticker.ended]);
    await Promise.all([running.stop(), server.close()]);
    services.db.$client.close();
    services.log.info("The worker has stopped");
  });
  const stop = () => {
    stopTicking();
    return ended;
  };
  return { url: server.url, worldId, demo, tokens, stop, ended };
}

interface Running {
  services: Services;
  stop(): Promise<unknown>;
}

/** Starts all that surrounds a loaded ticker, and connects each part to it. */
function startServices(settings: WorkerSettings, ticker: TickerLink, parentLog: Logger): Running {
  const db = openWorldReader(settings.dataDir);
  const { worldId } = readMeta(db);
  const catalog = currentCatalogOf(db);
  const log = parentLog.child({ world: worldId });

  const queue = startRetryQueue({
    worldId,
    redisUrl: settings.redisUrl,
    storeDir: dataFiles(settings.dataDir).queue,
    log,
    save: async (playerId) => void (await ticker.request({ kind: "retrySave", playerId })),
    onOutcome(playerId, outcome, reason) {
      metrics.retryEnded(outcome);
      ticker.tell({ kind: "retryEnded", playerId, outcome, reason });
    },
  });
  const growth = new DiskGrowth(settings, db, log);
  const health = new Health(settings, db, ticker, queue, growth);
  const metrics = createMetrics(worldId, () => ({
    status: health.status(),
    census: readCensus(db),
    rules: catalog().rules,
    fenced: readFence(db) !== null,
  }));

  const keyUses = new KeyUses((use) => ticker.tell({ kind: "keyUse", use }));

  logTicker(ticker, log);
  ticker.on("commitFailed", metrics.commitFailed);
  ticker.on("ticked", ({ report }) => {
    metrics.ticked(report);
    growth.afterTick(report.timing.tick);
    if (report.toRetry.length > 0) queue.offer(report.toRetry);
  });

  health.ledgerCheck = recallImbalance(settings.dataDir, log);
  if (health.ledgerCheck) log.error(health.ledgerCheck, "The last recount found an imbalance. Run `sexton verify`");
  const background = startBackground(settings.dataDir, log, (message) => {
    if (message.kind !== "recounted") return ticker.tell(message);
    const { check } = message;
    if (check.imbalance !== (health.ledgerCheck?.imbalance ?? 0))
      log.error(check, "The ledger's balance changed. Run `sexton verify`");
    if (check.imbalance !== health.ledgerCheck?.imbalance) rememberImbalance(settings.dataDir, check, log);
    health.ledgerCheck = check;
  });

  return {
    services: { settings, db, catalog, ticker, health, metrics, keyUses, log },
    stop: () => Promise.all([queue.stop(), background.stop()]),
  };
}
