// What is wrong with a world, in the words of the overview.
import type { MissingWorld, ProblemKind } from "@sexton/fleet";
import { plural } from "../ui/format";
import type { WorldHealth } from "./health";

export interface Trouble {
  tone: "bad" | "warn";
  label: string;
  detail: string;
}

const LABELS: Record<ProblemKind, string> = {
  down: "Down",
  slow: "Not answering",
  wrong_address: "Wrong address",
  token: "Wrong token",
  version: "Other version",
  not_ready: "Not ready",
  fault: "Failing",
};

function silences({ workerProblem: worker, readerProblem: reader }: WorldHealth): Trouble[] {
  if (worker && worker.kind === reader?.kind) {
    const detail =
      worker.kind === "slow" ? "Its worker and its reader are both silent." : `${worker.problem} ${reader.problem}`;
    return [{ tone: "bad", label: LABELS[worker.kind], detail }];
  }
  const of = (part: string, missing: MissingWorld | null): Trouble[] =>
    missing ? [{ tone: "bad", label: `${part}: ${LABELS[missing.kind].toLowerCase()}`, detail: missing.problem }] : [];
  return [...of("Worker", worker), ...of("Reader", reader)];
}

/** The worst first. None means that it is healthy. */
export function troublesOf(health: WorldHealth): Trouble[] {
  const { worker, reader } = health;
  const troubles = silences(health);
  if (worker?.problem) troubles.push({ tone: "bad", label: "Not ticking", detail: `${worker.problem}.` });
  if (worker?.imbalance) {
    const detail = `The last recount is off by ${plural(worker.imbalance, "unit")}.`;
    troubles.push({ tone: "bad", label: "Ledger off", detail });
  }
  if (reader?.fenced) {
    const detail = "It went back to a backup, so nobody can hop in or out until the fleet has been mended.";
    troubles.push({ tone: "warn", label: "Restored", detail });
  }
  if (reader?.slowTicks) {
    const detail = `${plural(reader.slowTicks, "tick")} overran in the last minute.`;
    troubles.push({ tone: "warn", label: "Slow", detail });
  }
  return troubles;
}
