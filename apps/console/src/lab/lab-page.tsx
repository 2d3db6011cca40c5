"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useRef } from "react";
import { ActionDialog } from "../ui/action-dialog";
import { api, trpc } from "../ui/api";
import { Button } from "../ui/button";
import { hrefOf, useGo } from "../ui/links";
import { Page } from "../ui/page";
import { QueryView } from "../ui/query-view";
import { Circumstances } from "./circumstances";
import { Faults } from "./faults";
import { LoadoutBuilder } from "./loadout-builder";
import { Outcome } from "./outcome";
import { Timeline } from "./timeline";
import { type Setup, useSetup } from "./use-setup";

export function LabPage() {
  const { setup, step, change } = useSetup();
  const preview = useQuery(trpc.lab.preview.queryOptions(setup, { placeholderData: keepPreviousData }));
  const timelineRef = useRef<HTMLDivElement>(null);
  const ready = preview.data?.outcome.ok === true;

  function simulate() {
    void change({ step: 0 });
    // The timeline takes its room in the next frame, and only then can the page scroll far enough.
    requestAnimationFrame(() => timelineRef.current?.scrollIntoView({ block: "nearest" }));
  }

  const actions = ready && (
    <>
      <Trigger setup={setup} />
      <Button variant="primary" onClick={simulate}>
        <Play />
        Simulate
      </Button>
    </>
  );
  return (
    <Page
      title="Lab"
      description="See what a death does under this world's rules. The address holds the set-up, so you can share it."
      actions={actions}
    >
      <QueryView query={preview}>
        {({ items, position, outcome, itemsKeptOnDeath, containers }) => (
          <>
            <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,3fr)_minmax(0,2fr)] xl:grid-rows-[auto_1fr]">
              <LoadoutBuilder
                entries={setup.items}
                definitions={items}
                containers={containers}
                onChange={(items) => change({ items }, { history: items.length === 0 ? "push" : "replace" })}
              />
              <Circumstances setup={setup} position={position} outcome={outcome} change={change} />
              <Outcome outcome={outcome} setup={setup} itemsKeptOnDeath={itemsKeptOnDeath} />
            </div>
            <div ref={timelineRef} className="scroll-my-5 empty:hidden">
              {step !== null && outcome.ok && (
                <Timeline setup={setup} step={step} onStep={(step) => change({ step })} />
              )}
            </div>
            <Faults />
          </>
        )}
      </QueryView>
    </Page>
  );
}

function Trigger({ setup }: { setup: Setup }) {
  const go = useGo();
  return (
    <ActionDialog
      permission="useLab"
      label="Trigger"
      title="Trigger this death on the live world"
      effect="A new test player gets this loadout and dies. No real player can see or take its items, and it counts in no death metric or incident restore."
      send={(action) => api.lab.trigger.mutate({ ...action, setup })}
      done={({ deathId }) => {
        go(hrefOf("death", deathId));
        return "The test player has died.";
      }}
    />
  );
}
