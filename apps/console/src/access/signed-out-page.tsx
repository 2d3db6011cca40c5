import type { ReactNode } from "react";
import { Logo } from "../ui/icons";

/** The card that holds a page for someone who isn't signed in. */
export function SignedOutPage({
  title,
  description,
  children,
}: {
  title: string;
  description: ReactNode;
  children?: ReactNode;
}) {
  return (
    <main className="mx-auto max-w-sm px-4 pt-[16vh] pb-8">
      <title>{`${title} · Sexton`}</title>
      <p className="mb-6 flex items-center justify-center gap-2 font-semibold text-base">
        <Logo />
        Sexton
      </p>
      <div className="card p-6 shadow-xs">
        <h1 className="font-semibold text-lg tracking-tight">{title}</h1>
        <p className="mt-1 not-last:mb-5 text-muted">{description}</p>
        {children}
      </div>
    </main>
  );
}
