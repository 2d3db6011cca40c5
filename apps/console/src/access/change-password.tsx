"use client";

import { api } from "../ui/api";
import { Dialog, DialogFooter } from "../ui/dialog";
import { type FieldReader, Form, SubmitButton, TextField } from "../ui/form";
import { useToast } from "../ui/toasts";
import { NewPasswordField } from "./forms";

export function ChangePassword(dialog: { open: boolean; onOpenChange: (open: boolean) => void }) {
  const toast = useToast();
  async function submit(field: FieldReader) {
    await api.session.changePassword.mutate({ current: field("current"), password: field("password") });
    dialog.onOpenChange(false);
    toast("Your password has been changed.");
  }
  return (
    <Dialog {...dialog} title="Change your password" description="You stay signed in here, and nowhere else.">
      <Form onSubmit={submit}>
        <TextField name="current" label="Current password" type="password" autoComplete="current-password" />
        <NewPasswordField label="New password" />
        <DialogFooter>
          <SubmitButton>Change password</SubmitButton>
        </DialogFooter>
      </Form>
    </Dialog>
  );
}
