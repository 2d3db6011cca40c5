"use client";

import { useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Permission } from "../server/permissions";
import { Button, type ButtonLook } from "./button";
import { Dialog, DialogFooter } from "./dialog";
import { type FieldReader, Form, SubmitButton, TextAreaField, TextField } from "./form";
import { useCan } from "./status";
import { type Toast, useToast } from "./toasts";
import { useCommandId } from "./use-command-id";

interface ActionFormProps<Result> {
  /** The verb on the button that opens the dialog, and on the one that confirms it. */
  label: string;
  /** For the confirming button, where it does less than `label` says. */
  confirmLabel?: string;
  danger?: boolean;
  /** Keeps the action from being confirmed, as while its preview loads. */
  blocked?: boolean;
  send: (action: { commandId: string; reason: string }, field: FieldReader) => Promise<Result>;
  /** Fields and previews, shown above the reason. */
  children?: ReactNode;
}

interface ActionDialogProps<Result> extends ActionFormProps<Result>, ButtonLook {
  /** Without it the button is not shown. The server checks for itself. */
  permission: Permission;
  title: string;
  /** What will happen, in plain words. */
  effect: ReactNode;
  wide?: boolean;
  /** Called on success. A message that it returns is shown as a toast. */
  done: (result: Result) => Toast | undefined;
}

/** A button and dialog for an action that changes something: it states the effect and asks for a reason. */
export function ActionDialog<Result>(props: ActionDialogProps<Result>) {
  const { permission, title, effect, wide, variant, size, done, ...form } = props;
  const [open, setOpen] = useState(false);
  const queryClient = useQueryClient();
  const toast = useToast();
  if (!useCan(permission)) return null;

  function finish(result: Result) {
    setOpen(false);
    const message = done(result);
    if (message) toast(message);
    void queryClient.invalidateQueries();
  }

  const trigger = (
    <Button variant={variant} size={size}>
      {form.label}
    </Button>
  );
  return (
    <Dialog open={open} onOpenChange={setOpen} trigger={trigger} title={title} description={effect} wide={wide}>
      <ActionForm {...form} finish={finish} />
    </Dialog>
  );
}

function ActionForm<Result>(props: ActionFormProps<Result> & { finish: (result: Result) => void }) {
  const { label, confirmLabel = label, danger, blocked, send, finish, children } = props;
  const withCommandId = useCommandId();
  const submit = async (field: FieldReader) =>
    finish(await withCommandId((commandId) => send({ commandId, reason: field("reason") }, field)));
  return (
    <Form onSubmit={submit}>
      {children}
      <TextAreaField name="reason" label="Reason" hint="Goes in the audit log, under your name." />
      <DialogFooter>
        <SubmitButton variant={danger ? "danger" : "primary"} disabled={blocked}>
          {confirmLabel}
        </SubmitButton>
      </DialogFooter>
    </Form>
  );
}

export function TicketField({ onChange }: { onChange?: (ticket: string) => void }) {
  return (
    <TextField
      name="ticket"
      label="Ticket"
      placeholder="Optional"
      onInput={(event) => onChange?.(event.currentTarget.value)}
    />
  );
}
