"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { describeFailure, type Outputs, queryClient, trpc } from "../ui/api";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";
import { Fact, Facts, Page, Section } from "../ui/page";
import { QueryView } from "../ui/query-view";
import { useMember } from "../ui/status";
import { type Column, Table } from "../ui/table";
import { Time } from "../ui/time";
import { useToast } from "../ui/toasts";
import { AddSecondFactor, ChangePassword, RemoveSecondFactor, ReplaceBackupCodes } from "./account-actions";
import { browserName } from "./browser-name";

type Account = Outputs["session"]["account"];
type SignIn = Account["signIns"][number];

const METHODS: Record<SignIn["method"], string> = { password: "Password", oidc: "Single sign-on", link: "Link" };

function Profile({ usesPassword, usesSingleSignOn }: Account) {
  const { name, email, role, worlds } = useMember();
  const ways = [usesSingleSignOn && METHODS.oidc, usesPassword && METHODS.password].filter(Boolean);
  return (
    <Section title="Profile" actions={usesPassword && <ChangePassword />}>
      <Facts>
        <Fact label="Name">
          <bdi>{name}</bdi>
        </Fact>
        <Fact label="Email">{email}</Fact>
        <Fact label="Role">
          <span className="capitalize">{role}</span>
        </Fact>
        {worlds && <Fact label="Worlds">{worlds.join(", ")}</Fact>}
        {ways.length > 0 && <Fact label="Signs in with">{ways.join(", ")}</Fact>}
      </Facts>
    </Section>
  );
}

function SecondFactor({ usesPassword, secondFactor: { isOn, isRequired, backupCodesLeft } }: Account) {
  if (!usesPassword) {
    return (
      <Section title="Second factor">
        <p className="text-muted">
          You use no password here. With single sign-on, the provider asks for the second factor.
        </p>
      </Section>
    );
  }
  if (!isOn) {
    return (
      <Section title="Second factor" actions={<AddSecondFactor />}>
        <p className="text-muted">
          Your password alone signs you in. With a code from an authenticator app as well, a stolen one is not enough.
        </p>
      </Section>
    );
  }
  const actions = (
    <>
      <ReplaceBackupCodes />
      <RemoveSecondFactor isRequired={isRequired} />
    </>
  );
  return (
    <Section title="Second factor" actions={actions}>
      <Facts>
        <Fact label="Authenticator app">
          <Badge tone="good">On</Badge> {isRequired && <span className="text-muted">Your role needs it.</span>}
        </Fact>
        <Fact label="Backup codes">
          <span className={backupCodesLeft <= 2 ? "text-warn" : ""}>{backupCodesLeft} left</span>
        </Fact>
      </Facts>
    </Section>
  );
}

function SignIns({ signIns }: Account) {
  const toast = useToast();
  const end = useMutation(
    trpc.session.endOthers.mutationOptions({
      onSuccess(ended) {
        toast(ended > 1 ? `${ended} sign-ins have ended.` : "That sign-in has ended.");
        return queryClient.invalidateQueries();
      },
    }),
  );
  const columns: Column<SignIn>[] = [
    {
      header: "Browser",
      cell: ({ userAgent }) => <span title={userAgent ?? undefined}>{browserName(userAgent)}</span>,
    },
    { header: "Address", cell: ({ address }) => address ?? <span className="text-muted">Unknown</span> },
    { header: "With", width: 130, cell: ({ method }) => METHODS[method] },
    { header: "Started", width: 180, cell: ({ startedMs }) => <Time timeMs={startedMs} /> },
    { header: "Ends", width: 180, secondary: true, cell: ({ endsMs }) => <Time timeMs={endsMs} /> },
    {
      header: "Actions",
      hideHeader: true,
      width: 100,
      align: "right",
      cell: ({ id, isCurrent }) =>
        isCurrent ? (
          <Badge tone="accent">This one</Badge>
        ) : (
          <Button size="small" variant="ghost" onClick={() => end.mutate({ id })}>
            End
          </Button>
        ),
    },
  ];
  const endAll = signIns.length > 1 && (
    <Button size="small" onClick={() => end.mutate({})}>
      End all others
    </Button>
  );
  return (
    <Section title="Sign-ins" description="End any that you don't know." actions={endAll} flush>
      {end.error && <Notice tone="bad">{describeFailure(end.error).message}</Notice>}
      <Table label="Your sign-ins" columns={columns} rows={signIns} rowKey={({ id }) => id} />
    </Section>
  );
}

export function AccountPage() {
  const query = useQuery(trpc.session.account.queryOptions());
  return (
    <Page title="Account" description="How you sign in, and where you are signed in.">
      <QueryView query={query}>
        {(account) => (
          <>
            <div className="grid gap-5 lg:grid-cols-2">
              <Profile {...account} />
              <SecondFactor {...account} />
            </div>
            <SignIns {...account} />
          </>
        )}
      </QueryView>
    </Page>
  );
}
