"use client";

import type { Member } from "@sexton/staff";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { covers } from "../server/permissions";
import { trpc } from "../ui/api";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Page } from "../ui/page";
import { QueryView } from "../ui/query-view";
import { useMember } from "../ui/status";
import { type Column, Table } from "../ui/table";
import { Time } from "../ui/time";
import { useHasWorldsFile } from "../ui/worlds";
import {
  AddMember,
  ChangeRole,
  ChangeWorlds,
  type NewPassword,
  ResetPassword,
  ResetSecondFactor,
  SwitchAccount,
} from "./actions";
import { SignInRules } from "./sign-in-rules";

function Identity({ member, isSelf }: { member: Member; isSelf: boolean }) {
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-2">
        <bdi className="wrap-anywhere font-medium">{member.name}</bdi>
        {isSelf && <Badge tone="accent">You</Badge>}
        {member.disabled && <Badge>Disabled</Badge>}
        {member.lapsed && <Badge tone="warn">No group</Badge>}
        {member.hasSingleSignOn && <Badge>Single sign-on</Badge>}
        {member.hasSecondFactor && <Badge tone="good">Second factor</Badge>}
      </div>
      <div className="wrap-anywhere text-muted text-xs">{member.email}</div>
    </>
  );
}

function PasswordToPassOn({ email, password, dismiss }: NewPassword & { dismiss: () => void }) {
  return (
    <Dialog
      open
      onOpenChange={dismiss}
      title={`Password for ${email}`}
      description="Pass it on privately. It is not shown again."
    >
      <div className="flex gap-2">
        <input
          readOnly
          aria-label="New password"
          value={password}
          onFocus={(event) => event.target.select()}
          className="input min-w-0 flex-1 font-mono"
        />
        <Button onClick={dismiss}>Done</Button>
      </div>
    </Dialog>
  );
}

const WORLDS_COLUMN: Column<Member> = {
  header: "Worlds",
  cell: ({ worlds }) => <span className="wrap-anywhere">{worlds?.join(", ") ?? "All"}</span>,
};

export function StaffPage() {
  const self = useMember();
  // Not refetched unasked: each refusal of another role would be one more audit row.
  const query = useQuery(trpc.staff.members.queryOptions(undefined, { refetchOnWindowFocus: false }));
  const { data: rules } = useQuery(
    trpc.staff.signInRules.queryOptions(undefined, { enabled: query.isSuccess, refetchOnWindowFocus: false }),
  );
  const usesPassword = (member: Member) => rules?.passwordSignIn && !(rules.issuer && member.hasSingleSignOn);
  const [made, setMade] = useState<NewPassword>();
  const reveal = (password: NewPassword) => void setMade(password);

  const hasWorldsFile = useHasWorldsFile();
  const showsWorlds = hasWorldsFile || query.data?.some(({ worlds }) => worlds !== null);

  const columns: Column<Member>[] = [
    { header: "Account", cell: (member) => <Identity member={member} isSelf={member.id === self.id} /> },
    { header: "Role", width: 120, cell: (member) => <span className="capitalize">{member.role}</span> },
    ...(showsWorlds ? [WORLDS_COLUMN] : []),
    {
      header: "Last sign-in",
      width: 190,
      secondary: true,
      cell: ({ lastSignInMs }) =>
        lastSignInMs === null ? <span className="text-muted">Never</span> : <Time timeMs={lastSignInMs} />,
    },
    {
      header: "Actions",
      hideHeader: true,
      width: showsWorlds ? 410 : 300,
      align: "right",
      cell: (member) =>
        member.id !== self.id &&
        covers(self.worlds, member.worlds) && (
          <>
            <ChangeRole member={member} />
            {showsWorlds && <ChangeWorlds member={member} />}
            {usesPassword(member) && <ResetPassword member={member} reveal={reveal} />}
            {member.hasSecondFactor && <ResetSecondFactor member={member} />}
            <SwitchAccount member={member} />
          </>
        ),
    },
  ];

  return (
    <Page
      title="Staff"
      description={
        hasWorldsFile
          ? "Who can sign in, in what role, and to which worlds."
          : "Who can sign in to this world's console, and in what role."
      }
      actions={rules?.passwordSignIn && <AddMember reveal={reveal} />}
    >
      {made && <PasswordToPassOn {...made} dismiss={() => setMade(undefined)} />}
      <div className="card overflow-hidden">
        <QueryView query={query}>
          {(members) => (
            <Table label="Staff accounts" columns={columns} rows={members} rowKey={(member) => member.id} />
          )}
        </QueryView>
      </div>
      {rules && <SignInRules rules={rules} />}
    </Page>
  );
}
