"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import type { ReactNode } from "react";
import { HealthBanner } from "../ops/health-banner";
import { SearchBox } from "../support/search-box";
import { pageWorldId, queryClient } from "../ui/api";
import { type Status, StatusProvider } from "../ui/status";
import { Toasts } from "../ui/toasts";
import { splitWorld } from "../ui/world-paths";
import { PageWorld } from "../ui/worlds";
import { Navigation } from "./navigation";
import { UserMenu } from "./user-menu";
import { useHasWorld } from "./world-gate";
import { type Sibling, WorldSwitcher } from "./world-switcher";

/** What surrounds every page of a signed-in member. */
export function Frame({ status, siblings, children }: { status: Status; siblings: Sibling[]; children: ReactNode }) {
  const path = usePathname();
  const worldId = typeof location === "undefined" ? splitWorld(path).worldId : pageWorldId;
  return (
    <QueryClientProvider client={queryClient}>
      <NuqsAdapter>
        <StatusProvider initial={status}>
          <PageWorld id={worldId}>
            <Toasts>
              <div className="md:flex">
                <aside className="top-0 flex shrink-0 flex-col gap-2 p-2.5 md:sticky md:h-dvh md:w-48 lg:w-58">
                  <a href="#main" className="link not-focus:sr-only px-2">
                    Skip to the page
                  </a>
                  <WorldSwitcher siblings={siblings} />
                  <SearchBox />
                  <Navigation />
                  <UserMenu />
                </aside>
                <Main>{children}</Main>
              </div>
            </Toasts>
          </PageWorld>
        </StatusProvider>
      </NuqsAdapter>
    </QueryClientProvider>
  );
}

function Main({ children }: { children: ReactNode }) {
  return (
    <main id="main" tabIndex={-1} className="min-h-dvh min-w-0 flex-1 bg-surface outline-none md:border-l">
      <div className="sticky top-0 z-30 bg-surface">{useHasWorld() && <HealthBanner />}</div>
      {children}
    </main>
  );
}
