"use client";

import type { EventType, Format } from "@sexton/staff/webhooks";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { chosenWorlds, WorldsField } from "../staff/worlds-field";
import { ActionDialog } from "../ui/action-dialog";
import { api, describeFailure, type Outputs } from "../ui/api";
import { Button } from "../ui/button";
import { Field, type FieldReader, SelectField, TextField } from "../ui/form";
import { useMember } from "../ui/status";
import { useToast } from "../ui/toasts";
import { useHasWorldsFile } from "../ui/worlds";
import { EVENT_NAMES, FORMAT_NAMES } from "./wording";

export type Endpoint = Outputs["webhooks"]["endpoints"][number];
export type NewSecret = Outputs["webhooks"]["rotateSecret"];
type Reveal = (made: NewSecret) => undefined;

// The lists in `@sexton/staff` can't be imported into a browser.
const EVENTS = Object.keys(EVENT_NAMES) as EventType[];
const FORMATS = Object.keys(FORMAT_NAMES) as Format[];

const ROW_ACTION = { permission: "manageWebhooks", size: "small", variant: "ghost" } as const;

function Choices({ events, worlds }: { events: EventType[]; worlds: readonly string[] | null }) {
  const hasWorldsFile = useHasWorldsFile();
  return (
    <>
      <Field name="events" label="Events">
        {({ className: _, ...control }) => (
          <fieldset {...control} aria-label="Events" className="grid gap-1.5 sm:grid-cols-2">
            {EVENTS.map((type) => (
              <label key={type} className="flex items-center gap-2">
                <input type="checkbox" name={type} defaultChecked={events.includes(type)} />
                {EVENT_NAMES[type]}
              </label>
            ))}
          </fieldset>
        )}
      </Field>
      {hasWorldsFile && <WorldsField current={worlds} hint="It hears only of these." />}
    </>
  );
}

const chosen = (field: FieldReader) => ({
  name: field("name"),
  events: EVENTS.filter((type) => field(type) !== ""),
  worlds: chosenWorlds(field),
});

export function AddEndpoint({ reveal }: { reveal: Reveal }) {
  const self = useMember();
  return (
    <ActionDialog
      permission="manageWebhooks"
      variant="primary"
      wide
      label="Add endpoint"
      title="Add an endpoint"
      effect="It is told of what happens from now on, with players' names and the reasons that staff give."
      send={({ reason }, field) => {
        const format = FORMATS.find((format) => format === field("format")) ?? "standard";
        return api.webhooks.add.mutate({ ...chosen(field), format, url: field("url"), reason });
      }}
      done={({ name, secret }) => (secret === null ? `${name} has been added.` : reveal({ name, secret }))}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField name="name" label="Name" />
        <SelectField name="format" label="Format">
          {FORMATS.map((format) => (
            <option key={format} value={format}>
              {FORMAT_NAMES[format]}
            </option>
          ))}
        </SelectField>
      </div>
      <TextField name="url" label="Address" type="url" hint="It is kept secret: only its host is shown again." />
      <Choices events={EVENTS.filter((type) => type !== "request.finished")} worlds={self.worlds} />
    </ActionDialog>
  );
}

export function ChangeEndpoint({ endpoint: { id, name, address, events, worlds } }: { endpoint: Endpoint }) {
  return (
    <ActionDialog
      {...ROW_ACTION}
      wide
      label="Change"
      title={`Change ${name}`}
      effect="What waits goes to the new address. A world that is taken away leaves its log too, sent or not."
      send={({ reason }, field) =>
        api.webhooks.change.mutate({ id, ...chosen(field), url: field("url").trim() || undefined, reason })
      }
      done={() => `${name} has been changed.`}
    >
      <TextField name="name" label="Name" defaultValue={name} />
      <TextField name="url" label="Address" type="url" placeholder={address} hint="Leave it empty to keep it." />
      <Choices events={events} worlds={worlds} />
    </ActionDialog>
  );
}

export function RotateSecret({ endpoint: { id, name }, reveal }: { endpoint: Endpoint; reveal: Reveal }) {
  return (
    <ActionDialog
      {...ROW_ACTION}
      label="New secret"
      title={`Give ${name} a new secret`}
      effect="You will be shown it once. For 24 hours, messages are signed with the present one too."
      send={({ reason }) => api.webhooks.rotateSecret.mutate({ id, reason })}
      done={reveal}
    />
  );
}

export function SwitchEndpoint({ endpoint: { id, name, paused } }: { endpoint: Endpoint }) {
  const verb = paused ? "Resume" : "Pause";
  return (
    <ActionDialog
      {...ROW_ACTION}
      label={verb}
      title={`${verb} ${name}`}
      effect={paused ? "All that waits for it is sent now." : "Its events wait for up to three days, and none is sent."}
      send={({ reason }) => api.webhooks.setPaused.mutate({ id, paused: !paused, reason })}
      done={() => `${name} is ${paused ? "resumed" : "paused"}.`}
    />
  );
}

export function RemoveEndpoint({ endpoint: { id, name } }: { endpoint: Endpoint }) {
  return (
    <ActionDialog
      {...ROW_ACTION}
      danger
      label="Remove"
      title={`Remove ${name}`}
      effect="Its address, its secret and its log are deleted, with whatever still waits to be sent."
      send={({ reason }) => api.webhooks.remove.mutate({ id, reason })}
      done={() => `${name} has been removed.`}
    />
  );
}

/** For what sends a message and changes no setting, and so asks for no reason. */
export function SendButton({ label, send }: { label: string; send: () => Promise<unknown> }) {
  const [toast, queryClient] = [useToast(), useQueryClient()];
  const { mutate, isPending, error } = useMutation({
    mutationFn: send,
    onSuccess: () => toast("Queued. The delivery log shows how it goes."),
    onSettled: () => queryClient.invalidateQueries(),
  });
  return (
    <>
      <Button size="small" variant="ghost" aria-disabled={isPending} onClick={() => isPending || mutate()}>
        {label}
      </Button>
      {error && (
        <p role="alert" className="order-last w-full whitespace-normal text-bad text-xs">
          {describeFailure(error).message}
        </p>
      )}
    </>
  );
}
