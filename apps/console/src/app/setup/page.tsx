import { hasAdmin, isSetupToken } from "@sexton/staff";
import { redirect } from "next/navigation";
import { SetupForm } from "../../access/forms";
import { SignedOutPage } from "../../access/signed-out-page";
import { requestContext } from "../../server/request";

export default async function Setup({ searchParams }: { searchParams: Promise<{ token?: unknown }> }) {
  const { staffDb, settings } = await requestContext();
  if (hasAdmin(staffDb) || !settings.passwordSignIn) redirect("/sign-in");
  const { token } = await searchParams;
  if (typeof token !== "string" || !isSetupToken(staffDb, token)) {
    return (
      <SignedOutPage
        title="This link doesn't work"
        description="Each start of Sexton prints a new set-up link. Open the latest one."
      />
    );
  }
  return (
    <SignedOutPage
      title="Create the first admin"
      description="This account can do everything, and add the rest of your team."
    >
      <SetupForm token={token} />
    </SignedOutPage>
  );
}
