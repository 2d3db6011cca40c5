import type { DestructionCause, ZoneType } from "@sexton/protocol";
import type { Step } from "@sexton/reader";
import type { ReactNode } from "react";
import { actionName, inWords } from "../../audit/action-names";
import type { Tone } from "../../ui/badge";
import { Justification } from "../justification";
import { Who } from "../players";
import type { Death } from "./headlines";

interface Wording {
  tone: Tone;
  title: ReactNode;
  note?: ReactNode;
}

const WHAT_DEATH_DOES: Record<ZoneType, string> = {
  SAFE_AREA: "Their items were locked until the respawn.",
  WILDERNESS: "What they didn't keep fell to the ground.",
  DUEL_ARENA: "Nothing is lost in a duel or the arena.",
};

const DESTROYED: Record<DestructionCause, string> = {
  despawned: "Despawned",
  evicted: "Pushed off a full pile",
  ground_full: "Destroyed, as the ground was full",
  on_death: "Destroyed, as they are at every death",
  removed: "Removed from the ground by the game",
  reclaimed: "Reclaimed",
  retired: "Destroyed, as this was a stale copy of a character that lives in another world",
};

const STAFF_DID: Record<string, string> = {
  "staff.restore": "Restored",
  "staff.reclaim": "Reclaimed",
  "staff.clearLock": "Lock cleared",
  "staff.forceRespawn": "Respawn forced",
  "staff.extendGravestone": "Gravestone extended",
  "staff.endDuel": "Duel ended",
  "staff.testDeath": "Test run",
};

function describeStaffStep({ action }: Extract<Step, { kind: "staff" }>): Wording {
  const { actor, failureReason } = action;
  const name = actionName(action.action);
  const who = <bdi>{actor}</bdi>;
  const note = <Justification action={action} />;
  if (failureReason === null)
    return {
      tone: "accent",
      title: (
        <>
          {STAFF_DID[action.action] ?? name} by {who}
        </>
      ),
      note,
    };
  return {
    tone: "neutral",
    title: (
      <>
        {name} by {who} was refused: {inWords(failureReason).toLowerCase()}
      </>
    ),
    note,
  };
}

export function describeStep(step: Step, death: Death): Wording {
  switch (step.kind) {
    case "died": {
      const title = (
        <>
          Killed by <bdi>{death.killedBy}</bdi>
          {!death.wasOnline && " while offline"}
        </>
      );
      return { tone: "bad", title, note: death.lines.length > 0 && WHAT_DEATH_DOES[death.zoneType] };
    }
    case "respawned": {
      const title = step.stale ? "Respawned offline, as the lock went stale" : "Respawned";
      return {
        tone: "neutral",
        title: step.items.length > 0 && !step.stale ? `${title} with their kept items` : title,
      };
    }
    case "gravestone_raised":
      return { tone: "neutral", title: "Gravestone raised" };
    case "gravestone_looted":
      return { tone: "good", title: "Looted their gravestone" };
    case "gravestone_expired":
      return { tone: "warn", title: "Gravestone fell to the ground" };
    case "sent_to_delivery":
      return { tone: "accent", title: "Sent to their delivery, as they were offline" };
    case "recovered":
      return { tone: "good", title: "Picked up their own items" };
    case "taken": {
      const isKiller = step.by.playerId === death.killer?.playerId;
      return {
        tone: "bad",
        title: (
          <>
            Taken by <Who player={step.by} />
            {isKiller && ", the killer"}
          </>
        ),
      };
    }
    case "returned": {
      const title = (
        <>
          Confiscated from <Who player={step.by} /> and returned
        </>
      );
      return { tone: "accent", title };
    }
    case "destroyed":
      return { tone: "bad", title: DESTROYED[step.cause] };
    case "loot_refused": {
      const why = step.code === "not_owner" ? "Only its owner can." : "Their inventory was full.";
      const title = (
        <>
          <Who player={step.by} /> failed to loot the gravestone{step.times > 1 && ` ${step.times} times`}
        </>
      );
      return { tone: "neutral", title, note: why };
    }
    case "staff":
      return describeStaffStep(step);
  }
}
