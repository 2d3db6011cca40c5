"use client";

import type { Role } from "@sexton/staff";
import { ActionDialog } from "../ui/action-dialog";
import { api, type Outputs } from "../ui/api";
import { Fact, Facts, Section } from "../ui/page";
import { useMember } from "../ui/status";
import { ROLES } from "./actions";

function RequireSecondFactor({ current }: { current: Role[] }) {
  return (
    <ActionDialog
      permission="manageStaff"
      size="small"
      label="Require a second factor"
      confirmLabel="Save"
      title="Require a second factor"
      effect="Whoever has one of these roles and signs in with a password alone can do nothing until they add one. It holds at once, for you too."
      send={({ reason }, field) => api.staff.requireSecondFactor.mutate({ roles: ROLES.filter(field), reason })}
      done={() => "The roles that need a second factor have been saved."}
    >
      <fieldset aria-label="Roles" className="grid grid-cols-2 gap-1.5">
        {ROLES.map((role) => (
          <label key={role} className="flex items-center gap-2 capitalize">
            <input type="checkbox" name={role} defaultChecked={current.includes(role)} />
            {role}
          </label>
        ))}
      </fieldset>
    </ActionDialog>
  );
}

export function SignInRules({ rules }: { rules: Outputs["staff"]["signInRules"] }) {
  const { passwordSignIn, issuer, secondFactorRoles } = rules;
  const mayChange = useMember().worlds === null && passwordSignIn;
  return (
    <Section title="Signing in" actions={mayChange && <RequireSecondFactor current={secondFactorRoles} />}>
      <Facts>
        <Fact label="Single sign-on">
          {issuer ? `Through ${issuer}, which makes an account at its first sign-in` : "Not set up"}
        </Fact>
        <Fact label="Passwords">{passwordSignIn ? "On" : "Off"}</Fact>
        {passwordSignIn && (
          <Fact label="Second factor">
            {secondFactorRoles.length > 0 ? `Required for ${secondFactorRoles.join(", ")}` : "Optional for every role"}
          </Fact>
        )}
      </Facts>
    </Section>
  );
}
