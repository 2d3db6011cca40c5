import Link from "next/link";
import { SignedOutPage } from "../access/signed-out-page";
import { requestContext } from "../server/request";
import { buttonClass } from "../ui/button";
import { Page } from "../ui/page";
import ConsoleLayout from "./(console)/layout";

const WORDS = { title: "No such page", description: "The address may have been cut short or mistyped." };

export default async function NotFound() {
  const { session } = await requestContext();
  const home = (
    <Link href="/" className={buttonClass()}>
      Go to the overview
    </Link>
  );
  if (!session) return <SignedOutPage {...WORDS}>{home}</SignedOutPage>;
  return (
    <ConsoleLayout>
      <Page {...WORDS}>
        <div>{home}</div>
      </Page>
    </ConsoleLayout>
  );
}
