import { readTogether, UserError } from "@sexton/db";
import { countDeathsInWindow, type DeathWindow, listDeathsInWindow } from "@sexton/db/incidents";
import { findOpenRequest, type Plan } from "@sexton/db/staff/desk";
import { readAllowance } from "../approvals/allowance";
import { type Desk, restorable } from "../approvals/desk";
import {
  type Allowance,
  EMPTY_PLAN,
  groundsFor,
  type Losses,
  lostItems,
  planWithin,
  takenItems,
  valueOfPlan,
} from "../approvals/plan";
import { formatNumber } from "../ui/format";
import { totalValue } from "../ui/item";

/** A window is read in one go, which holds up the console's other pages. */
const MOST_DEATHS = 10_000;

/** What an incident restore would do with a death. The last three are left out. */
export type Verdict = "restore" | "approval" | "nothing_lost" | "open_request" | "reclaimed";

export const isIncluded = ({ verdict }: { verdict: Verdict }) => verdict === "restore" || verdict === "approval";

/** Every real death in a window, in the order in which they would be restored. */
export function previewWindow(desk: Desk, window: DeathWindow) {
  const { db, catalog } = desk.worldFile.open();
  const allowances = new Map<string, Allowance>();

  function judge(deathId: string, playerId: string, losses: Losses): { verdict: Verdict; plan: Plan } {
    const lost = lostItems(losses);
    if (lost.length === 0) return { verdict: "nothing_lost", plan: EMPTY_PLAN };
    // Someone took these back on purpose, which a sweep must not undo.
    if (losses.fates.some(({ cause }) => cause === "reclaimed")) return { verdict: "reclaimed", plan: EMPTY_PLAN };
    if (findOpenRequest(desk.staffDb, deathId)) return { verdict: "open_request", plan: EMPTY_PLAN };

    const plan = planWithin(losses, lost, []);
    const allowance = allowances.get(playerId) ?? readAllowance(desk, playerId, db);
    const held = groundsFor(plan, allowance).length > 0;
    allowances.set(playerId, { ...allowance, used: allowance.used + (held ? 0 : valueOfPlan(plan)) });
    return { verdict: held ? "approval" : "restore", plan };
  }

  return readTogether(db, () => {
    if (countDeathsInWindow(db, window, MOST_DEATHS + 1) > MOST_DEATHS) {
      throw new UserError(`This window holds more than ${formatNumber(MOST_DEATHS)} deaths. Take it in shorter parts.`);
    }
    return listDeathsInWindow(db, window).map(({ carried, fates, ...death }) => {
      const losses = restorable(catalog, { carried, fates });
      const { verdict, plan } = judge(death.deathId, death.playerId, losses);
      return { ...death, verdict, plan, value: valueOfPlan(plan), takenValue: totalValue(takenItems(losses)) };
    });
  });
}

export type PreviewedDeath = ReturnType<typeof previewWindow>[number];

export function totalsOf(deaths: PreviewedDeath[]) {
  const sum = (valueOfDeath: (death: PreviewedDeath) => number) =>
    deaths.reduce((total, death) => total + valueOfDeath(death), 0);
  const included = deaths.filter(isIncluded);
  return {
    deaths: deaths.length,
    included: included.length,
    needingApproval: included.filter(({ verdict }) => verdict === "approval").length,
    players: new Set(included.map(({ playerId }) => playerId)).size,
    value: sum(({ value }) => value),
    movedValue: sum(({ plan }) => totalValue(plan.moved)),
    recreatedValue: sum(({ plan }) => totalValue(plan.recreated)),
    takenValue: sum(({ takenValue }) => takenValue),
  };
}
