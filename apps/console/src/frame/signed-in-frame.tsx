import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { admit } from "../server/guards";
import { requestContext } from "../server/request";
import { GATE_HEADERS } from "../server/settings";
import { Frame } from "./frame";
import { readStatus } from "./router";

// This only sends people to sign in. Pages hold no data of their own: procedures guard it.
export async function SignedInFrame({ children }: { children: ReactNode }) {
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
