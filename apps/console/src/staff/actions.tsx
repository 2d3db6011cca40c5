"use client";

import type { Member, Role } from "@sexton/staff";
import { PERMISSIONS } from "../server/permissions";
import { ActionDialog } from "../ui/action-dialog";
import { api } from "../ui/api";
import { type FieldReader, SelectField, TextField } from "../ui/form";
import { useMember } from "../ui/status";
import { useHasWorldsFile } from "../ui/worlds";
import { chosenWorlds, WorldsField } from "./worlds-field";

const ROLE_SUMMARIES: Record<Role, string> = {
  viewer: "Viewer: reads everything but staff accounts",
  support: "Support: respawns players and restores items",
  developer: "Developer: uses the lab and injects faults",
  admin: "Admin: everything, including approvals and accounts",
};

/** Every role may read. The list in `@sexton/staff` can't be imported into a browser. */
export const ROLES = PERMISSIONS.read;

const chosenRole = (field: FieldReader) => ROLES.find((role) => role === field("role")) ?? "viewer";

function RoleField({ current }: { current: Role }) {
  return (
    <SelectField name="role" label="Role" defaultValue={current}>
      {ROLES.map((role) => (
        <option key={role} value={role}>
          {ROLE_SUMMARIES[role]}
        </option>
      ))}
    </SelectField>
  );
}

export interface NewPassword {
  email: string;
  password: string;
}

type Reveal = (made: NewPassword) => undefined;

const AT_ONCE = "It takes effect at once, even if they are signed in.";

const ROW_ACTION = { permission: "manageStaff", size: "small", variant: "ghost" } as const;

export function AddMember({ reveal }: { reveal: Reveal }) {
  const [self, hasWorldsFile] = [useMember(), useHasWorldsFile()];
  return (
    <ActionDialog
      permission="manageStaff"
      variant="primary"
      label="Add account"
      title="Add a staff account"
      effect="You will be shown its password once, to pass on. They can then change it."
      send={({ reason }, field) =>
        api.staff.add.mutate({
          name: field("name"),
          email: field("email"),
          role: chosenRole(field),
          worlds: chosenWorlds(field),
          reason,
        })
      }
      done={reveal}
    >
      <TextField name="name" label="Name" hint="The audit log shows their actions under it, so it can't be changed." />
      <TextField name="email" label="Email" type="email" />
      <RoleField current="viewer" />
      {hasWorldsFile && <WorldsField current={self.worlds} />}
    </ActionDialog>
  );
}

export function ChangeRole({ member: { name, email, role, hasSingleSignOn } }: { member: Member }) {
  return (
    <ActionDialog
      {...ROW_ACTION}
      label="Change role"
      title={`Change ${name}'s role`}
      effect={hasSingleSignOn ? `${AT_ONCE} Their groups set it again at their next single sign-on.` : AT_ONCE}
      send={({ reason }, field) => api.staff.setRole.mutate({ email, role: chosenRole(field), reason })}
      done={() => `${name}'s role has been changed.`}
    >
      <RoleField current={role} />
    </ActionDialog>
  );
}

export function ChangeWorlds({ member: { name, email, worlds, hasSingleSignOn } }: { member: Member }) {
  return (
    <ActionDialog
      {...ROW_ACTION}
      label="Change worlds"
      title={`Change ${name}'s worlds`}
      effect={
        hasSingleSignOn ? `${AT_ONCE} If groups are given worlds, their next single sign-on sets these again.` : AT_ONCE
      }
      send={({ reason }, field) => api.staff.setWorlds.mutate({ email, worlds: chosenWorlds(field) ?? null, reason })}
      done={() => `${name}'s worlds have been changed.`}
    >
      <WorldsField current={worlds} />
    </ActionDialog>
  );
}

export function ResetPassword({ member: { name, email }, reveal }: { member: Member; reveal: Reveal }) {
  return (
    <ActionDialog
      {...ROW_ACTION}
      label="Reset password"
      title={`Reset ${name}'s password`}
      effect="They are signed out everywhere. You will be shown the new password once, to pass on."
      send={({ reason }) => api.staff.resetPassword.mutate({ email, reason })}
      done={reveal}
    />
  );
}

export function ResetSecondFactor({ member: { name, email } }: { member: Member }) {
  return (
    <ActionDialog
      {...ROW_ACTION}
      label="Reset second factor"
      title={`Reset ${name}'s second factor`}
      effect="They are signed out everywhere, and their password alone then signs them in. Make sure that it is they who ask."
      send={({ reason }) => api.staff.resetSecondFactor.mutate({ email, reason })}
      done={() => `${name}'s second factor has been reset.`}
    />
  );
}

export function SwitchAccount({ member: { name, email, disabled } }: { member: Member }) {
  const verb = disabled ? "Enable" : "Disable";
  return (
    <ActionDialog
      {...ROW_ACTION}
      danger={!disabled}
      label={verb}
      title={`${verb} ${name}'s account`}
      effect={
        disabled
          ? "They can sign in again, as they did before."
          : "They are signed out at once and can't sign in. What they did stays in the audit log."
      }
      send={({ reason }) => api.staff.setDisabled.mutate({ email, disabled: !disabled, reason })}
      done={() => `${name}'s account is ${disabled ? "enabled" : "disabled"}.`}
    />
  );
}
