import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { Frame } from "../../frame/frame";
import { readStatus } from "../../frame/router";
import { admit } from "../../server/guards";
import { requestContext } from "../../server/request";
import { GATE_HEADERS } from "../../server/settings";

// This only sends people to sign in. Pages hold no data of their own: procedures guard it.
export default async function ConsoleLayout({ children }: { children: ReactNode }) {
  const context = await requestContext();
  const { session, visitor, settings } = context;
  if (!session) {
    const next = visitor.headers.get(GATE_HEADERS.path) ?? "/";
    redirect(next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`);
  }
  return (
    <Frame status={await readStatus(admit(context, "read", "page"))} siblings={settings.siblings}>
      {children}
    </Frame>
  );
}
