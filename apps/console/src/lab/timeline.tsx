"use client";

import { type DeathSimulation, TICK_MS } from "@sexton/sim";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Tabs } from "radix-ui";
import { trpc } from "../ui/api";
import { formatDuration, formatNumber } from "../ui/format";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";
import { QueryView } from "../ui/query-view";
import { MomentDetail } from "./moment-detail";
import type { Setup } from "./use-setup";

interface StepProps {
  step: number;
  onStep: (step: number) => void;
}

export function Timeline({ setup, ...steps }: StepProps & { setup: Setup }) {
  const query = useQuery(trpc.lab.simulate.queryOptions(setup, { placeholderData: keepPreviousData }));
  return (
    <Section title="Timeline" description="In a sandbox, if nobody loots or picks anything up" flush>
      <div className="grid min-h-104">
        <QueryView query={query}>
          {(result) => (result.ok ? <Moments {...result} {...steps} /> : <Notice tone="bad">{result.message}</Notice>)}
        </QueryView>
      </div>
    </Section>
  );
}

function Moments({ preview, timeline, step, onStep }: DeathSimulation & StepProps) {
  const names = new Map(
    [...preview.kept, ...preview.dropped, ...(preview.destroyed ?? [])].map(({ itemId, name }) => [itemId, name]),
  );
  // The address may name a step of a longer timeline, from before the set-up changed.
  const shown = Math.max(0, Math.min(step, timeline.length - 1));
  return (
    <Tabs.Root
      orientation="vertical"
      value={`${shown}`}
      onValueChange={(value) => onStep(Number(value))}
      className="grid grid-cols-[13rem_minmax(0,1fr)] xl:grid-cols-[17rem_minmax(0,1fr)]"
    >
      <Tabs.List aria-label="Ticks at which something changes" className="flex flex-col border-r bg-subtle p-2">
        {timeline.map(({ tick, headlines }, index) => (
          <Tabs.Trigger
            key={tick}
            value={`${index}`}
            className="group relative rounded-md py-2 pr-2 pl-7 text-left hover:bg-hover aria-selected:bg-hover"
          >
            <span className="absolute top-4.5 left-3.5 h-full w-px bg-edge group-last:hidden z-1" />
            <span className="absolute top-3 left-2.5 z-2 size-2.25 rounded-full border border-muted bg-surface group-aria-selected:border-accent group-aria-selected:bg-accent" />
            <span className="block text-muted text-xs tabular-nums">
              +{formatDuration(tick * TICK_MS)} · tick {formatNumber(tick)}
            </span>
            {headlines.map((headline) => (
              <span key={headline} className="block group-aria-selected:font-medium">
                {headline}
              </span>
            ))}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {timeline.map((moment, index) => (
        <Tabs.Content key={moment.tick} value={`${index}`} className="@container -outline-offset-2">
          <MomentDetail moment={moment} nameOf={(itemId) => names.get(itemId) ?? itemId} />
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
