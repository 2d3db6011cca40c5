// Turns the judge's steps into staff commands.
import type { Command, CommandOf, Result } from "@sexton/protocol";
import { askOne } from "./ask.ts";
import type { Step } from "./judge.ts";
import type { Author, Character, MendReport } from "./report.ts";
import { describe } from "./standings.ts";
import type { FleetWorld } from "./world.ts";

/** One run of a mend, and what it has done so far. */
export interface Mend extends Pick<MendReport, "done" | "left" | "lifted"> {
  worlds: readonly FleetWorld[];
  author: Author;
}

/** Throws `WorldsMissing` if there is no answer. Each of the fleet's commands is safe to send again. */
export function send<Type extends Command["type"]>(
  worlds: readonly FleetWorld[],
  worldId: string,
  command: CommandOf<Type> & { type: Type },
): Promise<Result<Type>> {
  return askOne(worlds, worldId, ({ worker }) => worker.send<Type>(command));
}

export interface StepsTaken {
  done: string[];
  /** Why the rest were not. */
  refused?: string;
}

export async function takeSteps(
  worlds: readonly FleetWorld[],
  { playerId, home }: Character,
  steps: readonly Step[],
  author: Author,
): Promise<StepsTaken> {
  const who = describe({ playerId, home });
  const done: string[] = [];
  for (const step of steps) {
    const result = await takeStep(worlds, { playerId, home }, step, author);
    const [wanted, did] = wordsFor(step, who);
    if (!result.ok) return { done, refused: `${step.worldId} refused to ${wanted}: ${result.message}.` };
    done.push(`${step.worldId} ${did}.`);
  }
  return { done };
}

async function takeStep(worlds: readonly FleetWorld[], character: Character, step: Step, author: Author) {
  const { worldId, expectedHop, hop } = step;
  const fields = { ...character, hop, ...author };
  switch (step.do) {
    case "retire":
      return send(worlds, worldId, { type: "staff.retireCopy", ...fields, expectedHop, toWorld: step.toWorld });
    case "learn":
      return send(worlds, worldId, { type: "staff.learnHop", ...fields, expectedHop, toWorld: step.toWorld });
    case "revive":
      return send(worlds, worldId, { type: "staff.reviveCopy", ...fields, expectedHop });
    case "takeBack":
      return send(worlds, worldId, { type: "staff.takeBackHop", ...fields, destination: "voided" });
    case "finish": {
      const kept = await askOne(worlds, step.fromWorld, ({ reader }) => reader.hops.transfer({ ...character, hop }));
      if (!kept) return { ok: false as const, message: `${step.fromWorld} no longer keeps the transfer` };
      return send(worlds, worldId, { type: "staff.finishHop", transfer: kept.transfer, expectedHop, ...author });
    }
  }
}

function wordsFor(step: Step, who: string): [wanted: string, did: string] {
  const [verb, past, what] = {
    retire: ["retire", "retired", `its copy of ${who}`],
    learn: ["learn", "learned", `of hop ${step.hop} of ${who}`],
    revive: ["bring", "brought", `${who} back as it last had them, at hop ${step.hop}`],
    takeBack: ["take", "took", `back ${who} from hop ${step.hop}`],
    finish: ["finish", "finished", `hop ${step.hop} of ${who}`],
  }[step.do];
  return [`${verb} ${what}`, `${past} ${what}`];
}
