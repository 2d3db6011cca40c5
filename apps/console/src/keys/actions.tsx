"use client";

import { namesOfScopes, SCOPES, type Scope, TOOL_SCOPES, WORKER_SCOPES } from "@sexton/protocol";
import { useState } from "react";
import { chosenWorlds, WorldsField } from "../staff/worlds-field";
import { ActionDialog } from "../ui/action-dialog";
import { api, type Outputs } from "../ui/api";
import { Field, SelectField, TextField } from "../ui/form";
import { useMember } from "../ui/status";
import { useHasWorldsFile } from "../ui/worlds";

export type KeyRow = Outputs["keys"]["list"][number];
export type MadeKey = Outputs["keys"]["add"];

const DAY_MS = 86_400_000;
const LIFETIMES_IN_DAYS = [1, 7, 30, 90, 365];
const CHOSEN = "chosenScopes";

function ScopesField({ offered }: { offered: Scope[] }) {
  const [ticked, setTicked] = useState<Scope[]>([]);
  const tick = (scope: Scope, on: boolean) =>
    setTicked(offered.filter((other) => (other === scope ? on : ticked.includes(other))));
  return (
    <Field name="scopes" label="Scopes">
      {({ className: _, ...control }) => (
        <fieldset {...control} aria-label="Scopes" className="flex flex-col gap-2">
          <input type="hidden" name={CHOSEN} value={JSON.stringify(ticked)} />
          {offered.map((scope) => (
            <label key={scope} className="flex items-start gap-2">
              <input
                type="checkbox"
                className="mt-1"
                checked={ticked.includes(scope)}
                onChange={(event) => tick(scope, event.target.checked)}
              />
              <span>
                <span className="font-mono">{scope}</span>
                <span className="block text-muted text-xs">{SCOPES[scope]}.</span>
              </span>
            </label>
          ))}
        </fieldset>
      )}
    </Field>
  );
}

export function AddKey({ forWorkers, reveal }: { forWorkers: boolean; reveal: (made: MadeKey) => undefined }) {
  const [self, hasWorldsFile] = [useMember(), useHasWorldsFile()];
  return (
    <ActionDialog
      permission="manageKeys"
      size="small"
      label={forWorkers ? "Add server key" : "Add tool key"}
      confirmLabel="Add key"
      title={forWorkers ? "Add a key for a game server" : "Add a key for a tool"}
      effect="You will be shown the key once. Its scopes, worlds and expiry can't be changed."
      send={({ reason }, field) =>
        api.keys.add.mutate({
          name: field("name"),
          scopes: JSON.parse(field(CHOSEN)),
          worlds: chosenWorlds(field),
          expiresAtMs: field("expiresAtMs") ? Date.now() + Number(field("expiresAtMs")) * DAY_MS : null,
          reason,
        })
      }
      done={reveal}
    >
      <TextField name="name" label="Name" hint="The audit log shows what it does under this name." />
      <ScopesField offered={forWorkers ? namesOfScopes(WORKER_SCOPES) : namesOfScopes(TOOL_SCOPES)} />
      {hasWorldsFile && <WorldsField current={self.worlds} hint="The key works only in these." />}
      <SelectField name="expiresAtMs" label="Expires">
        <option value="">Never</option>
        {LIFETIMES_IN_DAYS.map((days) => (
          <option key={days} value={days}>
            {days === 1 ? "In a day" : `In ${days} days`}
          </option>
        ))}
      </SelectField>
    </ActionDialog>
  );
}

const ROW_ACTION = { permission: "manageKeys", size: "small", variant: "ghost" } as const;

export function RevokeKey({ row: { id, name, forWorkers } }: { row: KeyRow }) {
  return (
    <ActionDialog
      {...ROW_ACTION}
      danger
      label="Revoke"
      title={`Revoke ${name}`}
      effect={
        forWorkers
          ? "Every server that uses it is cut off, for good. A world that is down is told when it is back."
          : "The tool is cut off at once, for good. Requests that it has filed stay as they are."
      }
      send={({ reason }) => api.keys.revoke.mutate({ keyId: id, reason })}
      done={({ problems }) =>
        problems.length === 0
          ? `${name} is revoked.`
          : { unfinished: `${name} is not yet revoked everywhere. ${problems.join(" ")}` }
      }
    />
  );
}

export function ConfirmKey({ row: { id, name } }: { row: KeyRow }) {
  return (
    <ActionDialog
      {...ROW_ACTION}
      label="Confirm"
      title={`Confirm ${name}`}
      effect="Do this only if nobody revoked it after the backup was made. Otherwise revoke it again."
      send={({ reason }) => api.keys.confirm.mutate({ keyId: id, reason })}
      done={() => `${name} is confirmed.`}
    />
  );
}
