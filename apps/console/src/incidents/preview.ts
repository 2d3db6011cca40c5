import type { Questions } from "@sexton/reader";
import { totalValue } from "@sexton/sim";
import { findOpenRequest, listDeathRequests, listOpenRequests, type Plan } from "@sexton/staff/requests";
import { allowanceOf, readPayments } from "../approvals/payments";
import {
  type Allowance,
  approvalReasons,
  EMPTY_PLAN,
  kindOf,
  type Losses,
  lostItems,
  planWithin,
  takenItems,
  valueOfPlan,
} from "../approvals/plan";
import type { Services } from "../server/services";

export type DeathWindow = Questions["restores"]["deathsInWindow"];

/** What an incident restore would do with a death. The last four are left out. */
export type Verdict = "restore" | "approval" | "nothing_lost" | "open_request" | "reclaimed" | "rejected";

export const isIncluded = ({ verdict }: { verdict: Verdict }) => verdict === "restore" || verdict === "approval";

/** An admin said no on purpose, and no restore has been granted since. */
export function wasRejected({ staffDb, worldId }: Services, deathId: string): boolean {
  const decided = listDeathRequests(staffDb, worldId, deathId).find(
    (request) => kindOf(request) === "Restore" && (request.state === "rejected" || request.state === "delivered"),
  );
  return decided?.state === "rejected";
}

const IDS_PER_QUESTION = 1000;

/** The ids of those that a retired copy died. */
async function findRetired({ reader }: Services, deaths: { deathId: string }[]): Promise<Set<string>> {
  const retired = new Set<string>();
  for (let start = 0; start < deaths.length; start += IDS_PER_QUESTION) {
    const deathIds = deaths.slice(start, start + IDS_PER_QUESTION).map(({ deathId }) => deathId);
    for (const deathId of await reader.hops.retiredDeaths({ deathIds })) retired.add(deathId);
  }
  return retired;
}

/** Every real death in a window, in the order in which they would be restored. */
export async function previewWindow(services: Services, { fromMs, toMs, zones, lastTick }: DeathWindow) {
  const { window, deaths } = await services.reader.restores.deathsInWindow({ fromMs, toMs, zones, lastTick });
  const { staffDb, worldId } = services;
  const withLosses = deaths.filter((death) => lostItems(death).length > 0);
  const [paymentsTo, retired] = await Promise.all([
    readPayments(services, withLosses),
    findRetired(services, withLosses),
  ]);
  const allowances = new Map<string, Allowance>();

  function judge(deathId: string, playerId: string, losses: Losses): { verdict: Verdict; plan: Plan } {
    const lost = lostItems(losses);
    if (lost.length === 0) return { verdict: "nothing_lost", plan: EMPTY_PLAN };
    // Someone took these back on purpose, which a sweep must not undo.
    if (losses.fates.some(({ cause }) => cause === "reclaimed")) return { verdict: "reclaimed", plan: EMPTY_PLAN };
    if (findOpenRequest(staffDb, worldId, deathId)) return { verdict: "open_request", plan: EMPTY_PLAN };
    if (wasRejected(services, deathId)) return { verdict: "rejected", plan: EMPTY_PLAN };

    const plan = planWithin(losses, lost, []);
    const allowance =
      allowances.get(playerId) ??
      allowanceOf(services, paymentsTo({ playerId }), listOpenRequests(staffDb, worldId, playerId));
    const held = approvalReasons(plan, allowance, { ofRetiredCopy: retired.has(deathId) }).length > 0;
    allowances.set(playerId, { ...allowance, used: allowance.used + (held ? 0 : valueOfPlan(plan)) });
    return { verdict: held ? "approval" : "restore", plan };
  }

  const judged = deaths.map(({ carried, fates, ...death }) => {
    const losses = { carried, fates };
    const { verdict, plan } = judge(death.deathId, death.playerId, losses);
    return { ...death, verdict, plan, value: valueOfPlan(plan), takenValue: totalValue(takenItems(losses)) };
  });
  return { window, deaths: judged };
}

export type PreviewedDeath = Awaited<ReturnType<typeof previewWindow>>["deaths"][number];

export function totalsOf(deaths: PreviewedDeath[]) {
  const sum = (valueOfDeath: (death: PreviewedDeath) => number) =>
    deaths.reduce((total, death) => total + valueOfDeath(death), 0);
  const included = deaths.filter(isIncluded);
  return {
    deaths: deaths.length,
    included: included.length,
    needingApproval: included.filter(({ verdict }) => verdict === "approval").length,
    rejected: deaths.filter(({ verdict }) => verdict === "rejected").length,
    players: new Set(included.map(({ playerId }) => playerId)).size,
    value: sum(({ value }) => value),
    movedValue: sum(({ plan }) => totalValue(plan.moved)),
    recreatedValue: sum(({ plan }) => totalValue(plan.recreated)),
    takenValue: sum(({ takenValue }) => takenValue),
  };
}
