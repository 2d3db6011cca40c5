import type { Upcoming } from "@sexton/reader";
import type { ReactNode } from "react";
import type { Tone } from "../../ui/badge";
import { ItemSummary, UnitList } from "../../ui/item";
import { Section } from "../../ui/page";
import { Countdown, TickTime } from "../../ui/time";
import { stepsToDelivery, Who } from "../players";
import type { Death } from "./headlines";
import { describeStep } from "./step-wording";

const DOTS: Record<Tone | "future", string> = {
  neutral: "bg-muted/60",
  accent: "bg-accent",
  good: "bg-good",
  warn: "bg-warn",
  bad: "bg-bad",
  future: "border-2 border-muted/60",
};

function Moment({
  dot,
  title,
  when,
  children,
}: {
  dot: keyof typeof DOTS;
  title: ReactNode;
  when: ReactNode;
  children?: ReactNode;
}) {
  return (
    <li className="group wrap-anywhere relative pb-3.5 pl-5.5 last:pb-0">
      <span className="absolute top-5 -bottom-0.5 left-1 border-edge border-l group-last:hidden" />
      <span className={`absolute top-1.5 left-0 size-2.25 rounded-full ${DOTS[dot]}`} />
      <p className="font-medium">{title}</p>
      {children}
      <p className="text-muted text-xs">{when}</p>
    </li>
  );
}

function describeUpcoming(next: Upcoming, { rules }: Death): ReactNode {
  switch (next.kind) {
    case "respawn":
      return "they respawn";
    case "stale_respawn":
      return "they respawn at login, or offline when this time runs out";
    case "login":
      return "they respawn when they log in";
    case "duel_end":
      return "they respawn when the duel ends";
    case "gravestone_expiry":
      return `the gravestone falls, and anyone can take what is in it${rules.bound ? " and not bound" : ""}`;
    case "protection_end":
      return (
        <>
          the pile, now only for <Who player={next.protectedFor} />, opens to anyone
        </>
      );
    case "despawn":
      return "what lies on the ground despawns";
    case "delivery":
      return `their delivery arrives once they ${stepsToDelivery(next.holds)}`;
  }
}

export function Timeline({ death }: { death: Death }) {
  // Steps are only ever added, so a step's place is its identity.
  const steps = death.steps.map((step, place) => ({ place, step, ...describeStep(step, death) }));
  return (
    <Section title="Timeline">
      <ol>
        {steps.map(({ place, step, tone, title, note }) => (
          <Moment key={place} dot={tone} title={title} when={<TickTime tick={step.tick} timeMs={step.timeMs} />}>
            {step.items.length > 0 && (
              <p>
                <ItemSummary items={step.items} />
                <UnitList items={step.items} />
              </p>
            )}
            {note && <p className="text-muted">{note}</p>}
          </Moment>
        ))}
        {death.upcoming.map((next) => (
          <Moment
            key={next.kind}
            dot="future"
            title={<>Next: {describeUpcoming(next, death)}</>}
            when={"dueTick" in next && <Countdown {...next} />}
          />
        ))}
      </ol>
    </Section>
  );
}
