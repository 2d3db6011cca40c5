import { hasAdmin } from "@sexton/staff";
import { describeProblem } from "@sexton/staff/sign-in";
import { redirect } from "next/navigation";
import { destinationOf } from "../../access/destination";
import { RequiredEnrolment } from "../../access/enrolment";
import { LinkForm, SignInForm, SingleSignOnForm } from "../../access/forms";
import { SignedOutPage } from "../../access/signed-out-page";
import type { FleetContext } from "../../server/context";
import { requestContext } from "../../server/request";
import { Notice } from "../../ui/notice";

function describeWaysIn({ staffDb, settings }: FleetContext): string {
  if (settings.oidc) return "Use your work account. Your groups there decide your role.";
  return hasAdmin(staffDb)
    ? "Use your staff account. An admin can make you one, or reset your password."
    : "There is no admin yet. To become the first, open the set-up link that Sexton printed when it started.";
}

export default async function SignIn({ searchParams }: { searchParams: Promise<Record<string, unknown>> }) {
  const context = await requestContext();
  const { session, enrolling, settings } = context;
  const { next, token, problem } = await searchParams;
  const [destination, failure] = [destinationOf(next), describeProblem(problem)];
  if (typeof token === "string") {
    return (
      <SignedOutPage title="Sign in with a link" description="It was made on the command line, and works once.">
        <LinkForm token={token} />
      </SignedOutPage>
    );
  }
  if (session && !failure) redirect(destination);
  if (enrolling && !failure) {
    const description = `The ${enrolling.member.role} role needs a code from an authenticator app as well as a password.`;
    return (
      <SignedOutPage title="Add a second factor" description={description}>
        <RequiredEnrolment destination={destination} />
      </SignedOutPage>
    );
  }
  return (
    <SignedOutPage title="Sign in" description={describeWaysIn(context)}>
      <div className="flex flex-col gap-4">
        {failure && <Notice tone="bad">{failure}</Notice>}
        {settings.oidc && <SingleSignOnForm provider={settings.oidc.name} destination={destination} />}
        {settings.oidc && settings.passwordSignIn && (
          <p className="flex items-center gap-3 text-muted text-xs before:flex-1 before:border-line before:border-t after:flex-1 after:border-line after:border-t">
            or with a password
          </p>
        )}
        {settings.passwordSignIn && <SignInForm destination={destination} />}
      </div>
    </SignedOutPage>
  );
}
