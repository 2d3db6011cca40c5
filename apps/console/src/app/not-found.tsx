import Link from "next/link";
import { Door } from "../access/door";
import { buttonClass } from "../ui/button";

export default function NotFound() {
  return (
    <Door title="No such page" description="The address may have been cut short or mistyped.">
      <Link href="/" className={buttonClass()}>
        Go to the overview
      </Link>
    </Door>
  );
}
