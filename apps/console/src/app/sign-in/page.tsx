import { hasAdmin } from "@sexton/staff";
import { redirect } from "next/navigation";
import { destinationOf } from "../../access/destination";
import { SignInForm } from "../../access/forms";
import { SignedOutPage } from "../../access/signed-out-page";
import { requestContext } from "../../server/request";

export default async function SignIn({ searchParams }: { searchParams: Promise<{ next?: unknown }> }) {
  const { session, staffDb } = await requestContext();
  const destination = destinationOf((await searchParams).next);
  if (session) redirect(destination);
  const description = hasAdmin(staffDb)
    ? "Use your staff account. An admin can make you one, or reset your password."
    : "There is no admin yet. To become the first, open the set-up link that Sexton printed when it started.";
  return (
    <SignedOutPage title="Sign in" description={description}>
      <SignInForm destination={destination} />
    </SignedOutPage>
  );
}
