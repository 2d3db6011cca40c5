"use client";

import { type ReactNode, useState } from "react";
import { api, queryClient } from "../ui/api";
import { Button } from "../ui/button";
import { Dialog, DialogFooter } from "../ui/dialog";
import { type FieldReader, Form, SubmitButton } from "../ui/form";
import { useToast } from "../ui/toasts";
import { BackupCodes, Enrolment } from "./enrolment";
import { CurrentPasswordField, NewPasswordField } from "./forms";

type Close = (message?: string) => void;

interface AccountDialogProps {
  label: string;
  title: string;
  description: string;
  children: (close: Close) => ReactNode;
}

/** A change to one's own account, which asks for a password where other actions ask for a reason. */
function AccountDialog({ label, children, ...words }: AccountDialogProps) {
  const [open, setOpen] = useState(false);
  const toast = useToast();
  const close: Close = (message) => {
    setOpen(false);
    if (message) toast(message);
    void queryClient.invalidateQueries();
  };
  const trigger = <Button size="small">{label}</Button>;
  return (
    <Dialog {...words} open={open} onOpenChange={(opening) => (opening ? setOpen(true) : close())} trigger={trigger}>
      {children(close)}
    </Dialog>
  );
}

function PasswordForm(props: { label: string; send: (field: FieldReader) => Promise<void>; children?: ReactNode }) {
  return (
    <Form onSubmit={props.send}>
      <CurrentPasswordField />
      {props.children}
      <DialogFooter>
        <SubmitButton>{props.label}</SubmitButton>
      </DialogFooter>
    </Form>
  );
}

export function ChangePassword() {
  const send = (close: Close) => async (field: FieldReader) => {
    await api.session.changePassword.mutate({ current: field("current"), password: field("password") });
    close("Your password has been changed.");
  };
  return (
    <AccountDialog
      label="Change password"
      title="Change your password"
      description="You stay signed in here, and nowhere else."
    >
      {(close) => (
        <PasswordForm label="Change password" send={send(close)}>
          <NewPasswordField label="New password" />
        </PasswordForm>
      )}
    </AccountDialog>
  );
}

export function AddSecondFactor() {
  const description =
    "Signing in will take a code as well as your password. You stay signed in here, and nowhere else.";
  return (
    <AccountDialog label="Add second factor" title="Add a second factor" description={description}>
      {(close) => <Enrolment done={() => close("Your second factor is on.")} />}
    </AccountDialog>
  );
}

export function RemoveSecondFactor({ isRequired }: { isRequired: boolean }) {
  const description = isRequired
    ? "Your role needs one, so you will be asked to add another at once. That is how to move to a new phone."
    : "Your password alone will sign you in.";
  const send = (close: Close) => async (field: FieldReader) => {
    await api.session.removeSecondFactor.mutate({ current: field("current") });
    close("Your second factor has been removed.");
  };
  return (
    <AccountDialog label="Remove" title="Remove your second factor" description={description}>
      {(close) => <PasswordForm label="Remove" send={send(close)} />}
    </AccountDialog>
  );
}

function NewCodes({ done }: { done: () => void }) {
  const [codes, setCodes] = useState<string[]>();
  const send = async (field: FieldReader) =>
    setCodes(await api.session.replaceBackupCodes.mutate({ current: field("current") }));
  return codes ? <BackupCodes codes={codes} done={done} /> : <PasswordForm label="Make new codes" send={send} />;
}

export function ReplaceBackupCodes() {
  return (
    <AccountDialog label="New backup codes" title="Make new backup codes" description="The old ones stop working.">
      {(close) => <NewCodes done={() => close()} />}
    </AccountDialog>
  );
}
