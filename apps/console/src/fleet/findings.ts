// What the console last found out about its fleet, for the pages and the metrics.
import { askWorlds, checkFleet, type FleetReport } from "@sexton/fleet";
import { findForgottenRequests } from "@sexton/staff/requests";
import type { FleetServices } from "../server/services";

type Services = Pick<FleetServices, "settings" | "staffDb" | "worlds">;

export type Check = Awaited<ReturnType<typeof withRequests>>;

interface Findings {
  latest?: Check;
  /** The latest that reached every world. */
  complete?: Check;
  running?: Promise<Check>;
  parcels: { waiting: number; carried: number };
}

declare global {
  /** By data folder. Next bundles the background work apart from the routes, so a module's own state isn't shared. */
  var sextonFindings: Map<string, Findings> | undefined;
}

export function findingsOf({ settings: { dataDir } }: Pick<Services, "settings">): Findings {
  globalThis.sextonFindings ??= new Map();
  const findings = globalThis.sextonFindings.get(dataDir) ?? { parcels: { waiting: 0, carried: 0 } };
  globalThis.sextonFindings.set(dataDir, findings);
  return findings;
}

async function withRequests(services: Services, report: FleetReport, startedAtMs: number) {
  const answering = services.worlds.filter(({ id }) => !report.missing.some(({ worldId }) => worldId === id));
  const { answers, missing } = await askWorlds(answering, (world) => findForgottenRequests(services.staffDb, world), {
    timeoutMs: Infinity,
  });
  return {
    ...report,
    missing: [...report.missing, ...missing],
    requests: answers.flatMap(({ worldId, answer }) =>
      answer.map(({ id, playerId, value }) => ({ id, worldId, playerId, value })),
    ),
    startedAtMs,
    endedAtMs: Date.now(),
  };
}

/** Adds what only the staff file can tell, and keeps the result unless one that started later has ended first. */
export async function recordCheck(services: Services, report: FleetReport, startedAtMs: number): Promise<Check> {
  const check = await withRequests(services, report, startedAtMs);
  const findings = findingsOf(services);
  if (startedAtMs < (findings.latest?.startedAtMs ?? 0)) return check;
  findings.latest = check;
  if (check.missing.length === 0) findings.complete = check;
  return check;
}

export async function runCheck(services: Services): Promise<Check> {
  const startedAtMs = Date.now();
  return recordCheck(services, await checkFleet(services.worlds), startedAtMs);
}

/** A check reads every world through, so all who ask while one is running share it. */
export function runOrJoinCheck(services: Services): Promise<Check> {
  const findings = findingsOf(services);
  findings.running ??= runCheck(services).finally(() => {
    findings.running = undefined;
  });
  return findings.running;
}
