import { SignedOutPage } from "../access/signed-out-page";
import { SignedInFrame } from "../frame/signed-in-frame";
import { requestContext } from "../server/request";
import { buttonClass } from "../ui/button";
import { Page } from "../ui/page";

const WORDS = { title: "No such page", description: "The address may have been cut short or mistyped." };

export default async function NotFound() {
  const { session } = await requestContext();
  const home = (
    <a href="/" className={buttonClass()}>
      Go to the overview
    </a>
  );
  if (!session) return <SignedOutPage {...WORDS}>{home}</SignedOutPage>;
  return (
    <SignedInFrame>
      <Page {...WORDS}>
        <div>{home}</div>
      </Page>
    </SignedInFrame>
  );
}
