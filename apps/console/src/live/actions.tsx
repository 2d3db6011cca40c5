"use client";

import { ActionDialog } from "../ui/action-dialog";
import { api } from "../ui/api";
import type { ButtonLook } from "../ui/button";
import { TextField } from "../ui/form";
import { formatNumber, plural } from "../ui/format";
import { readWholeField } from "../ui/read-number";

/** Each of these is a button with its dialog, and is shown only to the roles that may use it. */
type ActionProps<Ids> = Ids & ButtonLook & { playerName: string };

export function ForceRespawn({
  playerId,
  deathId,
  playerName,
  ...look
}: ActionProps<{ playerId: string; deathId: string }>) {
  return (
    <ActionDialog
      {...look}
      permission="forceRespawn"
      label="Force respawn"
      title={`Force ${playerName} to respawn`}
      effect="They come back to life at the respawn point with their kept items. The rest of what the lock holds goes into a gravestone, or to their delivery if they are offline."
      send={(action) => api.live.forceRespawn.mutate({ ...action, playerId, deathId })}
      done={() => `${playerName} has respawned.`}
    />
  );
}

export function ClearLock({ deathId, playerName, ...look }: ActionProps<{ deathId: string }>) {
  return (
    <ActionDialog
      {...look}
      permission="clearLock"
      label="Clear lock"
      title={`Clear ${playerName}'s death lock`}
      effect="They respawn if this death still has them dead. What the lock and its gravestone hold goes to their delivery. Items on the ground stay there, and are still tracked."
      send={(action) => api.live.clearLock.mutate({ ...action, deathId })}
      done={({ items }) =>
        items.length === 0
          ? "Lock cleared. It held nothing to deliver."
          : `Lock cleared, and ${plural(items.length, "stack")} sent to ${playerName}.`
      }
    />
  );
}

const MINUTES_IN_A_WEEK = 10_080;

export function ExtendGravestone({
  gravestoneId,
  playerName,
  paused,
  ...look
}: ActionProps<{ gravestoneId: string; paused: boolean }>) {
  return (
    <ActionDialog
      {...look}
      permission="extendGravestone"
      label="Extend"
      title={`Extend ${playerName}'s gravestone`}
      effect="It stands for longer before its items fall to the ground, where anyone can take them."
      send={(action, field) =>
        api.live.extendGravestone.mutate({
          ...action,
          gravestoneId,
          minutes: readWholeField(field, "minutes", MINUTES_IN_A_WEEK),
        })
      }
      done={({ expiresAtTick }) =>
        paused
          ? "The gravestone has that much longer once its owner logs in."
          : `The gravestone now stands until tick ${formatNumber(expiresAtTick)}.`
      }
    >
      <TextField
        name="minutes"
        label="Minutes to add"
        inputMode="numeric"
        defaultValue={5}
        hint="A minute is 100 ticks."
      />
    </ActionDialog>
  );
}

export function EndDuel({
  playerId,
  opponentId,
  playerName,
  ...look
}: ActionProps<{ playerId: string; opponentId: string }>) {
  return (
    <ActionDialog
      {...look}
      permission="endDuel"
      label="End duel"
      title={`End ${playerName}'s duel`}
      effect="The duel ends for both players, and whoever died in it respawns. No items move: stakes are the game's business."
      send={(action) => api.live.endDuel.mutate({ ...action, playerId, opponentId })}
      done={() => `${playerName}'s duel has ended.`}
    />
  );
}

export function RespawnResource({
  nodeId,
  depletedAtTick,
  name,
  ...look
}: ButtonLook & { nodeId: string; depletedAtTick: number; name: string }) {
  return (
    <ActionDialog
      {...look}
      permission="respawnResource"
      label="Respawn"
      title={`Respawn this ${name}`}
      effect="Players can gather from it again at once, without waiting for its timer."
      send={(action) => api.live.respawnResource.mutate({ ...action, nodeId, depletedAtTick })}
      done={() => `The ${name} is back.`}
    />
  );
}
